#!lua flags=allow-oom
-- Records what one node has of something (its sockets at a table, or from an address) and returns every node's
-- share as node, value, node, value. A value starts with the time, and shares that were not renewed are dropped.

local function handle(keys, node, value, stale_before, keep_ms, announce)
  local node_counts, shares = keys[1], {}
  if value then
    redis.call('HSET', node_counts, node, value)
    redis.call('PEXPIRE', node_counts, keep_ms)
  else
    redis.call('HDEL', node_counts, node)
  end
  local all = redis.call('HGETALL', node_counts)
  for index = 1, #all, 2 do
    if tonumber(string.sub(all[index + 1], 1, 13)) < stale_before then
      redis.call('HDEL', node_counts, all[index])
    else
      shares[#shares + 1] = all[index]
      shares[#shares + 1] = all[index + 1]
    end
  end
  if announce then
    redis.call('SPUBLISH', keys[2], announce .. cmsgpack.pack(shares))
  end
  return shares
end
