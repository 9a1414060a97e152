-- Reads scores together with the log entry that they stand at, for verifying under live traffic.
-- KEYS state, the lane's buckets or boards, the sorted set   ARGV[1] the bucket's or board's name   ARGV[2..] products
-- Returns {seq, shownSeq, the end of a range being applied, its record, size, scores}.
local state = redis.call('HMGET', KEYS[1], 'seq', 'shownSeq', 'pendingSeq')
local isSortedSet = redis.call('TYPE', KEYS[3]).ok == 'zset'
return {
  state[1], state[2], state[3],
  redis.call('HGET', KEYS[2], ARGV[1]),
  isSortedSet and redis.call('ZCARD', KEYS[3]) or 0,
  isSortedSet and #ARGV > 1 and redis.call('ZMSCORE', KEYS[3], unpack(ARGV, 2)) or {},
}
