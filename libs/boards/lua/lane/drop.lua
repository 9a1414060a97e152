-- Deletes keys, and the records of the boards and buckets that they were.
-- {sets, boards, buckets, requests: the boards that count as neither asked for nor read any more}
return fenced(function(dropped)
  for _, set in ipairs(dropped.sets) do redis.call('UNLINK', setAt(set)) end
  for _, name in ipairs(dropped.buckets) do redis.call('HDEL', BUCKETS, name) end
  for _, name in ipairs(dropped.boards) do
    redis.call('HDEL', BOARDS, name)
    redis.call('HDEL', REVISIONS, name)
  end
  for _, name in ipairs(dropped.requests) do
    redis.call('HDEL', WANTED, name)
    redis.call('HDEL', READ_AT, name)
  end
  if #dropped.boards > 0 then announce({}) end
end)
