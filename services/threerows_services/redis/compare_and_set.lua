#!lua
-- Sets fields of a hash if one field still holds what the caller expects ('' for nothing). Returns what that
-- field holds afterwards.

local function handle(keys, field, expected, changes)
  if (redis.call('HGET', keys[1], field) or '') == expected then
    redis.call('HSET', keys[1], unpack(changes))
  end
  return redis.call('HGET', keys[1], field) or ''
end
