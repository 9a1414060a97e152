-- Put before every script that changes a lane, so that a change happens once or not at all.
-- KEYS the lane's own, as named below, then the sorted sets that the operation changes or relies on
-- ARGV[1] the step that the writer last made   ARGV[2] the name of this step
-- ARGV[3], ARGV[4] the log entry that the lane is on its way to and its token, or empty   ARGV[5] the operation's JSON
local STATE, OWNED, WANTED, READ_AT, ALIVE, BUCKETS, BOARDS, REVISIONS = unpack(KEYS, 1, 8)
local FIRST_OWNED = 6

-- The operation's JSON names its sorted sets by their place, from 0.
local function setAt(place) return KEYS[9 + place] end

-- Tells readers that what they hold of these boards is out of date.
local function announce(names)
  for _, name in ipairs(names) do redis.call('HSET', REVISIONS, name, ARGV[2]) end
  redis.call('HSET', STATE, 'revision', ARGV[2])
end

-- A Redis that evicts takes whole keys, and one that is missing would pass for empty.
local function hasLostKey()
  if redis.call('EXISTS', OWNED) == 0 then return true end
  for i = FIRST_OWNED, #KEYS do
    if redis.call('EXISTS', KEYS[i]) == 0 and redis.call('SISMEMBER', OWNED, KEYS[i]) == 1 then return true end
  end
end

local function fenced(operation)
  -- A repeated command, a second ranker and an emptied or rolled-back Redis all fail here.
  if redis.call('HGET', STATE, 'step') ~= ARGV[1] then
    return redis.error_reply('FENCED the lane is not as this ranker left it')
  end
  -- Redis does not undo a script that fails halfway, so such a lane stays marked.
  redis.call('HSET', STATE, 'step', 'dirty')
  -- A lane with no cursor is being emptied, and has nothing to lose.
  if redis.call('HEXISTS', STATE, 'seq') == 1 and hasLostKey() then
    return redis.error_reply('LOST a key is gone, so its lane is made again; if Redis evicted it, set maxmemory-policy to noeviction')
  end
  if ARGV[3] ~= '' then redis.call('HSET', STATE, 'pendingSeq', ARGV[3], 'token', ARGV[4]) end
  local result = operation(cjson.decode(ARGV[5]))
  redis.call('SADD', OWNED, STATE)
  for i = FIRST_OWNED, #KEYS do
    redis.call(redis.call('EXISTS', KEYS[i]) == 1 and 'SADD' or 'SREM', OWNED, KEYS[i])
  end
  redis.call('HSET', STATE, 'step', ARGV[2])
  return result
end
