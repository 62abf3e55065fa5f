#!lua
-- Adds a line to a stream's chat, unless its author has sent that id before. Returns the line as it is stored.
--
-- The chat is one hash. Each room is a ring of fields `line|ROOM|SLOT`, and `id|PLAYER:ID` names the field of a line.
-- `version` counts every change, and so also puts the lines of different rooms in order.

local function handle(keys, room, sent, line, most, expires, stream, look_at)
  local chat, schedule, channel = keys[1], keys[2], keys[3]
  local earlier = redis.call('HGET', chat, 'id|' .. sent)
  if earlier then
    return redis.call('HGET', chat, earlier)
  end
  local field = 'line|' .. room .. '|' .. redis.call('HINCRBY', chat, 'count|' .. room, 1) % most
  local oldest = redis.call('HGET', chat, field)
  if oldest then
    local replaced = cjson.decode(oldest)[2]
    redis.call('HDEL', chat, 'id|' .. replaced.player .. ':' .. replaced.id)
  end
  local stored = '[' .. redis.call('HINCRBY', chat, 'version', 1) .. ',' .. line .. ']'
  redis.call('HSET', chat, field, stored, 'id|' .. sent, field)
  if expires ~= '' then
    redis.call('PEXPIREAT', chat, expires)
  else
    redis.call('ZADD', schedule, 'NX', look_at, stream)
  end
  redis.call('SPUBLISH', channel, '')
  return stored
end
