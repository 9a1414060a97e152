-- Drops boards' tails, and stores their records with the new floors.
-- [{set, name, places, record}]
return fenced(function(boards)
  local names = {}
  for n, board in ipairs(boards) do
    redis.call('ZREMRANGEBYRANK', setAt(board.set), 0, -board.places - 1)
    redis.call('HSET', BOARDS, board.name, board.record)
    names[n] = board.name
  end
  announce(names)
end)
