-- Put before every script that changes a lane, so that a change happens once or not at all.
-- KEYS[1] the lane's state   KEYS[2] the set of keys it owns   KEYS[3..] the keys to change or rely on
-- ARGV[1] the step that the writer last made   ARGV[2] the name of this step

-- A Redis that evicts takes whole keys, and one that is missing would pass for empty.
local function lostKey()
  if redis.call('EXISTS', KEYS[2]) == 0 then return KEYS[2] end
  local prefix = KEYS[1]:sub(1, -#'state' - 1)
  local mayGo = { [prefix .. 'alive'] = true, [prefix .. 'wanted'] = true, [prefix .. 'readAt'] = true }
  for i = 3, #KEYS do
    local key = KEYS[i]
    if redis.call('EXISTS', key) == 0 and not mayGo[key] and redis.call('SISMEMBER', KEYS[2], key) == 1 then
      return key
    end
  end
end

local function fenced(change)
  -- A repeated command, a second ranker and an emptied or rolled-back Redis all fail here.
  if redis.call('HGET', KEYS[1], 'step') ~= ARGV[1] then
    return redis.error_reply('FENCED the lane is not as this ranker left it')
  end
  -- Redis does not undo a script that fails halfway, so such a lane stays marked.
  redis.call('HSET', KEYS[1], 'step', 'dirty')
  -- A lane with no cursor is being emptied, and has nothing to lose.
  if redis.call('HEXISTS', KEYS[1], 'seq') == 1 and lostKey() then
    return redis.error_reply('LOST a key is gone, so its lane is made again; if Redis evicted it, set maxmemory-policy to noeviction')
  end
  local result = change()
  for i = 3, #KEYS do
    redis.call(redis.call('EXISTS', KEYS[i]) == 1 and 'SADD' or 'SREM', KEYS[2], KEYS[i])
  end
  redis.call('HSET', KEYS[1], 'step', ARGV[2])
  return result
end
