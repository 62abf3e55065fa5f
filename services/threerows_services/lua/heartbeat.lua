#!lua flags=allow-oom
-- A node's heartbeat. Returns when the service last came back from a silence of every node, and who is alive.

local function handle(keys, node, now, silent_since, dead_since)
  local nodes, resumed = keys[1], keys[2]
  local last = redis.call('ZRANGE', nodes, -1, -1, 'WITHSCORES')[2]
  if last and tonumber(last) < tonumber(silent_since) then
    redis.call('SET', resumed, now)
  end
  redis.call('ZADD', nodes, now, node)
  redis.call('ZREMRANGEBYSCORE', nodes, '-inf', dead_since)
  return {redis.call('GET', resumed) or '0', redis.call('ZRANGE', nodes, 0, -1)}
end
