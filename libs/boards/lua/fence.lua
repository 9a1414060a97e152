-- Put before every script that changes a lane, so that a change happens once or not at all.
-- KEYS[1] the lane's state   KEYS[2] the set of keys it owns   KEYS[3..] the keys to change
-- ARGV[1] the step that the writer last made   ARGV[2] the name of this step
local function fenced(change)
  -- A repeated command, a second ranker and an emptied or rolled-back Redis all fail here.
  if redis.call('HGET', KEYS[1], 'step') ~= ARGV[1] then
    return redis.error_reply('FENCED the lane is not as this ranker left it')
  end
  -- Redis does not undo a script that fails halfway, so such a lane stays marked.
  redis.call('HSET', KEYS[1], 'step', 'dirty')
  local result = change()
  for i = 3, #KEYS do
    redis.call(redis.call('EXISTS', KEYS[i]) == 1 and 'SADD' or 'SREM', KEYS[2], KEYS[i])
  end
  redis.call('HSET', KEYS[1], 'step', ARGV[2])
  return result
end
