-- Leaves a short note about memory, which is needed most when Redis is full.
-- KEYS[1] where   ARGV its text, its life in milliseconds
return redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
