-- Sums buckets into a window, and hands that to the ranker, which keeps it. Returns products and scores as lines.
-- a union, as in union.lua
return fenced(function(union)
  storeUnion(union)
  local entries = redis.call('ZREVRANGE', setAt(union.set), 0, -1, 'WITHSCORES')
  redis.call('UNLINK', setAt(union.set))
  return table.concat(entries, '\n')
end)
