-- Stores a weighted sum of sorted sets, without its zeros. Returns its size.
-- {set, sources: [{set, weight}]}
local function storeUnion(union)
  local key, count = setAt(union.set), #union.sources
  local arguments = {}
  for n, source in ipairs(union.sources) do arguments[n] = setAt(source.set) end
  arguments[count + 1] = 'WEIGHTS'
  for n, source in ipairs(union.sources) do arguments[count + 1 + n] = source.weight end
  redis.call('ZUNIONSTORE', key, count, unpack(arguments))
  redis.call('ZREMRANGEBYSCORE', key, 0, 0)
  return redis.call('ZCARD', key)
end
