#!lua
-- Runs commands atomically if one field of a hash still holds what the caller expects ('' for nothing).

local function handle(_, key, field, expected, commands)
  if (redis.call('HGET', key, field) or '') ~= expected then
    return 0
  end
  for _, command in ipairs(commands) do
    redis.call(unpack(command))
  end
  return 1
end
