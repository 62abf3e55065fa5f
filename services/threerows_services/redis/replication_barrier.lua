#!lua flags=allow-oom
-- A write for WAIT to wait on. It takes no more memory each time, so a full Redis may do it and still be read.

local function handle(keys)
  return redis.call('INCR', keys[1])
end
