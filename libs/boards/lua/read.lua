-- Reads part of a board, and notes that it is being read.
-- KEYS state, boards, revisions, readAt, the board, alive, owned
-- ARGV its name, first index, last index, 1 for scores too, then the products whose indexes are wanted
-- Returns nothing for a board that is not there, else {record, revision, shownSeq, size, lines, indexes, alive}.
local record = redis.call('HGET', KEYS[2], ARGV[1])
if not record then return false end
local size = redis.call('ZCARD', KEYS[5])
if size == 0 and (redis.call('SISMEMBER', KEYS[7], KEYS[5]) == 1 or redis.call('EXISTS', KEYS[7]) == 0) then
  -- It may have been evicted rather than be empty. The mark has the ranker make the lane again.
  redis.pcall('HSET', KEYS[1], 'step', 'dirty')
  return false
end
-- A Redis that is out of memory refuses this, and can still serve the board.
redis.pcall('HSET', KEYS[4], ARGV[1], redis.call('TIME')[1])

local range = {}
if tonumber(ARGV[3]) >= tonumber(ARGV[2]) then
  range = ARGV[4] == '1' and redis.call('ZREVRANGE', KEYS[5], ARGV[2], ARGV[3], 'WITHSCORES')
    or redis.call('ZREVRANGE', KEYS[5], ARGV[2], ARGV[3])
end
local indexes = {}
for i = 5, #ARGV do indexes[i - 4] = redis.call('ZREVRANK', KEYS[5], ARGV[i]) or -1 end
return {
  record,
  redis.call('HGET', KEYS[3], ARGV[1]) or '',
  redis.call('HGET', KEYS[1], 'shownSeq') or '-1',
  size,
  table.concat(range, '\n'),
  indexes,
  redis.call('EXISTS', KEYS[6]),
}
