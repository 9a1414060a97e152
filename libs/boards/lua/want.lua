-- Asks the ranker for a board.
-- KEYS wanted, readAt, boards   ARGV its name, the request as JSON, the most requests that may wait, the channel
-- Returns 0 if too many wait already.
if redis.call('HEXISTS', KEYS[1], ARGV[1]) + redis.call('HEXISTS', KEYS[3], ARGV[1]) == 0 then
  if redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[3]) then return 0 end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  redis.call('PUBLISH', ARGV[4], '')
end
redis.call('HSET', KEYS[2], ARGV[1], redis.call('TIME')[1])
return 1
