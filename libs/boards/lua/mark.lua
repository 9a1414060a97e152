-- Shows that a board space is in use, by changing its mark.
-- KEYS[1] the shop's spaces   ARGV the space, a new mark, and perhaps a space that was in use before this list was kept
if ARGV[3] and redis.call('EXISTS', KEYS[1]) == 0 then redis.call('HSET', KEYS[1], ARGV[3], '') end
return redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
