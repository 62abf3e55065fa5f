#!lua flags=allow-oom
-- Gives a stream another key, and its archived part another name.

local function handle(keys, name, new_name)
  local stream, new_stream, archived = keys[1], keys[2], keys[3]
  if redis.call('EXISTS', stream) == 1 then
    redis.call('RENAME', stream, new_stream)
  end
  local head = redis.call('HGET', archived, name)
  if head then
    redis.call('HSET', archived, new_name, head)
    redis.call('HDEL', archived, name)
  end
  return 1
end
