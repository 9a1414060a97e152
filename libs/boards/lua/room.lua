-- Tells how the memory of the node that holds KEYS[1] stands. A full one refuses the script itself.
-- ARGV[1] 1 if INFO may be sent
-- Returns {maxmemory, the bytes that count towards it}, or nothing if they are unknown or set no limit.
local info = ARGV[1] == '1' and redis.pcall('INFO', 'memory')
-- One that evicts others' expiring keys may always be at its limit, and still have room.
if type(info) ~= 'string' or not info:find('maxmemory_policy:noeviction', 1, true) then return false end
local function field(name) return tonumber(info:match('\n' .. name .. ':(%d+)')) or 0 end
if field('maxmemory') == 0 then return false end
return { field('maxmemory'), field('used_memory') - field('mem_not_counted_for_evict') }
