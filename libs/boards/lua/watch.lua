-- Tells which of a lane's boards have changed, so that unchanged ones need not be read again.
-- KEYS state, revisions, alive   ARGV[1] the lane's revision as the caller knows it
-- Returns {1 if the ranker keeps up, the lane's revision, each board's name and revision as lines if that is new}.
local revision = redis.call('HGET', KEYS[1], 'revision') or ''
local boards = revision ~= ARGV[1] and table.concat(redis.call('HGETALL', KEYS[2]), '\n') or ''
return { redis.call('EXISTS', KEYS[3]), revision, boards }
