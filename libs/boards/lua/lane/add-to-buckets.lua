-- Adds amounts to buckets' sorted sets. Returns each set's size.
-- [{set, increments: amounts and products in turn}]
return fenced(function(additions)
  local sizes = {}
  for n, addition in ipairs(additions) do
    local key, increments = setAt(addition.set), addition.increments
    if redis.call('EXISTS', key) == 0 then
      redis.call('ZADD', key, unpack(increments))
    else
      for i = 1, #increments, 2 do
        -- Negative sums stay, since a later like must first make up for an unlike.
        if tonumber(redis.call('ZADD', key, 'INCR', increments[i], increments[i + 1])) == 0 then
          redis.call('ZREM', key, increments[i + 1])
        end
      end
    end
    sizes[n] = redis.call('ZCARD', key)
  end
  return sizes
end)
