-- Reads scores together with the log entry that they stand at, for verifying under live traffic.
-- KEYS state, sets, boards, the sorted set   ARGV[1] JSON: set names   ARGV[2] a board's name   ARGV[3..] products
-- Returns {seq, shownSeq, the end of a range being applied, the sets' records, the board's record, size, scores}.
local state = redis.call('HMGET', KEYS[1], 'seq', 'shownSeq', 'pendingSeq')
local isSortedSet = redis.call('TYPE', KEYS[4]).ok == 'zset'
return {
  state[1], state[2], state[3],
  redis.call('HMGET', KEYS[2], unpack(cjson.decode(ARGV[1]))),
  redis.call('HGET', KEYS[3], ARGV[2]),
  isSortedSet and redis.call('ZCARD', KEYS[4]) or 0,
  isSortedSet and #ARGV > 2 and redis.call('ZMSCORE', KEYS[4], unpack(ARGV, 3)) or {},
}
