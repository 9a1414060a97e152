-- Makes the caller the lane's only writer: the previous one's next step will fail its fence.
-- KEYS[1] the lane's state   ARGV[1] the name of this step
-- Returns 1 if the lane was whole, or 0 if it was missing or left halfway through a script.
local step = redis.call('HGET', KEYS[1], 'step')
local whole = step and step ~= 'dirty'
if not whole then redis.call('UNLINK', KEYS[1]) end
redis.call('HSET', KEYS[1], 'step', ARGV[1])
return whole and 1 or 0
