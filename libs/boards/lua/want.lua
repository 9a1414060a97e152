-- Asks the ranker for a board.
-- KEYS wanted, readAt, boards, its refusal   ARGV its name, the request as JSON, the most requests that may wait
-- Returns an Answer, as in board-handle.ts.
local answer = 'askedBefore'
if redis.call('HEXISTS', KEYS[1], ARGV[1]) + redis.call('HEXISTS', KEYS[3], ARGV[1]) == 0 then
  if redis.call('EXISTS', KEYS[4]) == 1 then return 'noRoom' end
  if redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[3]) then return 'queueFull' end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  answer = 'asked'
end
redis.call('HSET', KEYS[2], ARGV[1], redis.call('TIME')[1])
return answer
