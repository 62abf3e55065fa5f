#!lua flags=allow-oom
-- Lets go of a stream, if the archive has just given back `count` entries that end where it does. Its name stays in
-- the `archived` hash, so that its id is never used again and later entries can follow on. Any other is written again.

local function handle(keys, name, head, count)
  local stream, checkpoints, archived, ended, journaled = unpack(keys)
  local last = redis.pcall('XREVRANGE', stream, '+', '-', 'COUNT', '1')[1]
  local left = redis.call('HGET', archived, name)
  if (last and last[1] or left) == head and (left or redis.call('XLEN', stream) == count) then
    redis.call('HSET', archived, name, head)
    redis.call('UNLINK', stream, checkpoints)
    redis.call('ZREM', journaled, name)
  else
    redis.call('ZADD', ended, 0, name)
  end
  return 1
end
