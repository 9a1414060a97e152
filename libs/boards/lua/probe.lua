-- Makes a write, and checks that this account may send every command that boards need.
-- KEYS[1] a key to write   KEYS[2] the note that the default boards do not fit
-- Returns {the commands that it may not send, 1 if the note is there}.
-- Each is given with arguments that Redis can parse. K stands for a key.
local NEEDED = {
  'PING', 'TIME', 'EVAL 1 1 K', 'EVALSHA 1 1 K', 'EXISTS K', 'UNLINK K', 'RENAME K K', 'TYPE K', 'SET K 1', 'MGET K',
  'HGET K 1', 'HMGET K 1', 'HGETALL K', 'HEXISTS K 1', 'HLEN K', 'HSET K 1 1', 'HDEL K 1',
  'SADD K 1', 'SREM K 1', 'SISMEMBER K 1', 'SMEMBERS K',
  'ZADD K 1 1', 'ZREM K 1', 'ZCARD K', 'ZMSCORE K 1', 'ZREVRANGE K 1 1', 'ZREVRANK K 1',
  'ZREMRANGEBYRANK K 1 1', 'ZREMRANGEBYSCORE K 1 1', 'ZUNIONSTORE K 1 K',
}
local denied = {}
for _, line in ipairs(NEEDED) do
  local command = {}
  for word in line:gmatch('%S+') do command[#command + 1] = word == 'K' and KEYS[1] or word end
  if not redis.acl_check_cmd(unpack(command)) then denied[#denied + 1] = command[1] end
end
if #denied > 0 then return { denied, 0 } end
redis.call('SET', KEYS[1], '', 'PX', 1000)
return { denied, redis.call('EXISTS', KEYS[2]) }
