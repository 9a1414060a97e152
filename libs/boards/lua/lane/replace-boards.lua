-- Puts boards in the place of their old selves, so that a reader sees one or the other, never a part.
-- [{set, name, record, entries: scores and products in turn, draft: a set that holds the rest, if there is more}]
return fenced(function(boards)
  local names = {}
  for n, board in ipairs(boards) do
    local key = setAt(board.set)
    redis.call('UNLINK', key)
    if board.draft then redis.call('RENAME', setAt(board.draft), key) end
    if #board.entries > 0 then redis.call('ZADD', key, unpack(board.entries)) end
    redis.call('HSET', BOARDS, board.name, board.record)
    redis.call('HDEL', WANTED, board.name)
    names[n] = board.name
  end
  announce(names)
end)
