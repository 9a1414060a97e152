-- Runs commands as one step. Keys and the first arguments are those of fence.lua.
-- ARGV[3] JSON: a list of commands, in which a number stands for that entry of KEYS
-- Returns each command's reply.
return fenced(function()
  local replies = {}
  for n, command in ipairs(cjson.decode(ARGV[3])) do
    for i = 2, #command do
      if type(command[i]) == 'number' then command[i] = KEYS[command[i]] end
    end
    replies[n] = redis.call(unpack(command))
  end
  return replies
end)
