#!lua flags=allow-oom
-- A node's heartbeat. Returns when the service last came back from a silence of every node, and who is alive.

local function handle(keys, node, now, silent_since, dead_since)
  local nodes, resumed = keys[1], keys[2]
  -- Times far ahead were left by a clock that was wrong, and would hold up every deadline until they came.
  local ahead = 2 * tonumber(now) - tonumber(silent_since)
  for _, other in ipairs(redis.call('ZRANGE', nodes, string.format('%d', ahead), '+inf', 'BYSCORE')) do
    redis.call('ZADD', nodes, now, other)
  end
  if tonumber(redis.call('GET', resumed) or 0) > ahead then
    redis.call('SET', resumed, now)
  end
  local last = redis.call('ZRANGE', nodes, -1, -1, 'WITHSCORES')[2]
  if last and tonumber(last) < tonumber(silent_since) then
    redis.call('SET', resumed, now)
  end
  redis.call('ZADD', nodes, now, node)
  redis.call('ZREMRANGEBYSCORE', nodes, '-inf', dead_since)
  return {redis.call('GET', resumed) or '0', redis.call('ZRANGE', nodes, 0, -1)}
end
