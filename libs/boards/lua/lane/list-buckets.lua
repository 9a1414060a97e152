-- Records that buckets are whole.
-- [{name, record}]
return fenced(function(buckets)
  for _, bucket in ipairs(buckets) do redis.call('HSET', BUCKETS, bucket.name, bucket.record) end
end)
