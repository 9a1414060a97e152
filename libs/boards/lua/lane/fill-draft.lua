-- Adds a piece of a board that is too long for one step, where no reader sees it.
-- {set, entries: scores and products in turn}
return fenced(function(piece)
  redis.call('ZADD', setAt(piece.set), unpack(piece.entries))
end)
