-- Adds amounts to sorted sets and moves the cursor, as one step. See fence.lua for the first keys and arguments.
-- ARGV[3] JSON: fields and values for the lane's state
-- ARGV[4], ARGV[6]… JSON: {keyCount, productIds}, for the next keyCount keys
-- ARGV[5], ARGV[7]… those products' amounts as doubles, since Lua writes only 14 digits as text
-- Returns, for each key, its size and then the products' new scores as doubles.
local EXACT = 2 ^ 53 - 1
return fenced(function()
  local replies = {}
  local keyIndex = 2
  for argument = 4, #ARGV, 2 do
    local addition = cjson.decode(ARGV[argument])
    local productIds = addition.productIds
    local doubles = '<' .. string.rep('d', #productIds)
    local amounts = { struct.unpack(doubles, ARGV[argument + 1]) }
    for _ = 1, addition.keyCount do
      keyIndex = keyIndex + 1
      local key = KEYS[keyIndex]
      local scores = redis.call('ZMSCORE', key, unpack(productIds))
      local kept, keptCount, zeros = {}, 0, {}
      for i = 1, #productIds do
        local before = tonumber(scores[i] or 0)
        local score = before + amounts[i]
        -- Digits that were lost above 2^53 would stay wrong below it. A failed script has the lane made again.
        if (before > EXACT or before < -EXACT or amounts[i] > EXACT or amounts[i] < -EXACT)
          and math.abs(score) <= EXACT then
          error('INEXACT a score has come down from beyond 2^53, so its lane is made again')
        end
        scores[i] = score
        -- Negative sums stay, since a later like must first make up for an unlike.
        if score == 0 then
          zeros[#zeros + 1] = productIds[i]
        else
          kept[keptCount + 1] = score
          kept[keptCount + 2] = productIds[i]
          keptCount = keptCount + 2
        end
      end
      if keptCount > 0 then redis.call('ZADD', key, unpack(kept)) end
      if #zeros > 0 then redis.call('ZREM', key, unpack(zeros)) end
      replies[#replies + 1] = redis.call('ZCARD', key)
      replies[#replies + 1] = struct.pack(doubles, unpack(scores))
    end
  end
  local progress = cjson.decode(ARGV[3])
  if #progress > 0 then redis.call('HSET', KEYS[1], unpack(progress)) end
  return replies
end)
