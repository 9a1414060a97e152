-- Tells how the memory of the node that holds KEYS[1] stands. A full one refuses the script itself.
-- ARGV 1 if INFO may be sent, and the warmth of what is to be added
-- Returns {maxmemory, the bytes that count towards it}, or nothing if they are unknown or set no limit.
local info = ARGV[1] == '1' and redis.pcall('INFO', 'memory')
if type(info) ~= 'string' then return false end
-- One that evicts others' expiring keys may always be at its limit. Live boards may take that room, and cold ones not.
if ARGV[2] == 'live' and not info:find('maxmemory_policy:noeviction', 1, true) then return false end
local function field(name) return tonumber(info:match('\n' .. name .. ':(%d+)')) or 0 end
if field('maxmemory') == 0 then return false end
return { field('maxmemory'), field('used_memory') - field('mem_not_counted_for_evict') }
