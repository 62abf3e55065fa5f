#!lua flags=allow-oom
-- Lets go of a stream that the archive now holds up to entry `head`, unless it has moved on since. Its name stays in
-- the `archived` hash, so that its id is never used again and later entries can follow on. Returns 1 if it is gone.

local function handle(keys, name, head, removals)
  local stream, checkpoints, archived = keys[1], keys[2], keys[3]
  local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', '1')[1]
  if (last and last[1] or redis.call('HGET', archived, name)) ~= head then
    return 0
  end
  redis.call('HSET', archived, name, head)
  redis.call('UNLINK', stream, checkpoints)
  for _, removal in ipairs(removals) do
    redis.call(unpack(removal))
  end
  return 1
end
