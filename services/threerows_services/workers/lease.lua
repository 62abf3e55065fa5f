#!lua flags=allow-oom
-- Takes or renews a lease, and returns 1; or returns 0 if another holder has it.

local function handle(keys, holder, milliseconds)
  if (redis.call('GET', keys[1]) or holder) ~= holder then
    return 0
  end
  redis.call('SET', keys[1], holder, 'PX', milliseconds)
  return 1
end
