#!lua flags=allow-oom
-- Adds to a rate limit's count for the current window. Returns the count, and the milliseconds that are left.

local function handle(keys, amount, window_ms)
  local count = redis.call('INCRBY', keys[1], amount)
  redis.call('PEXPIRE', keys[1], window_ms, 'NX')
  return {count, redis.call('PTTL', keys[1])}
end
