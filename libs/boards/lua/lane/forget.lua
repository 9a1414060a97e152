-- Takes all of a lane's boards from their readers at once, with its cursor. Their keys are then left over.
return fenced(function()
  redis.call('UNLINK', BOARDS, REVISIONS, BUCKETS, ALIVE)
  redis.call('HDEL', STATE, 'seq', 'shownSeq', 'pendingSeq', 'revision')
end)
