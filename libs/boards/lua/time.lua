-- The second by the clock of the node that holds KEYS[1].
return redis.call('TIME')[1]
