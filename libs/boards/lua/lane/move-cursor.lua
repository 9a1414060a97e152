-- Records the log entry that the lane now stands at.
-- {seq, token, and if all its boards stand there: generation, and aliveMs if that is the head of the log}
return fenced(function(cursor)
  redis.call('HSET', STATE, 'seq', cursor.seq, 'token', cursor.token)
  redis.call('HDEL', STATE, 'pendingSeq')
  if cursor.generation then redis.call('HSET', STATE, 'shownSeq', cursor.seq, 'generation', cursor.generation) end
  if cursor.aliveMs then redis.call('SET', ALIVE, '1', 'PX', cursor.aliveMs) end
end)
