-- Sets and removes single entries of boards. Returns each board's size.
-- [{set, name, entries: scores and products in turn, removals: products}]
return fenced(function(updates)
  local names, sizes = {}, {}
  for n, update in ipairs(updates) do
    local board = setAt(update.set)
    if #update.entries > 0 then redis.call('ZADD', board, unpack(update.entries)) end
    if #update.removals > 0 then redis.call('ZREM', board, unpack(update.removals)) end
    names[n] = update.name
    sizes[n] = redis.call('ZCARD', board)
  end
  announce(names)
  return sizes
end)
