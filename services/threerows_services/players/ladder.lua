#!lua flags=allow-oom
-- Runs a ladder's writes, unless someone else has written since `expected` was read. Returns whether it did.
-- Then drops the results before `horizon`, but for the newest `least_kept`, and notes the last that it dropped.

local function handle(keys, expected, version, writes, horizon, least_kept)
  local head, results = keys[1], keys[2]
  if (redis.call('HGET', head, 'version') or '') ~= expected then
    return 0
  end
  for _, write in ipairs(writes) do
    redis.call(unpack(write))
  end
  redis.call('HSET', head, 'version', version)
  local spare = redis.call('ZCARD', results) - least_kept
  local old = math.min(spare, redis.call('ZLEXCOUNT', results, '-', '(' .. horizon))
  if old > 0 then
    local last = redis.call('ZRANGE', results, old - 1, old - 1)[1]
    redis.call('HSET', head, 'settled', string.match(last, '^[^|]*|[^|]*|'))
    redis.call('ZREMRANGEBYRANK', results, 0, old - 1)
  end
  return 1
end
