-- Sets and removes single entries of boards.
-- [{set, name, entries: scores and products in turn, removals: products, mostPlaces and places: if it has a depth}]
-- Returns for each {its size, and if that is beyond mostPlaces: the product and the score that follow its places}.
return fenced(function(updates)
  local names, replies = {}, {}
  for n, update in ipairs(updates) do
    local board = setAt(update.set)
    if #update.entries > 0 then redis.call('ZADD', board, unpack(update.entries)) end
    if #update.removals > 0 then redis.call('ZREM', board, unpack(update.removals)) end
    local size = redis.call('ZCARD', board)
    local isLong = update.mostPlaces and size > update.mostPlaces
    names[n] = update.name
    replies[n] = { size, unpack(isLong and redis.call('ZREVRANGE', board, update.places, update.places, 'WITHSCORES') or {}) }
  end
  announce(names)
  return replies
end)
