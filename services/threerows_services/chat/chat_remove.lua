#!lua flags=allow-oom
-- Takes one player's line with that id out of a stream's chat, or with no id all of theirs.
-- See chat_add.lua for its layout.

local function handle(keys, player, id)
  local chat, channel = keys[1], keys[2]
  local fields, own, removed = redis.call('HGETALL', chat), 'id|' .. player .. ':', 0
  for index = 1, #fields, 2 do
    if fields[index] == own .. id or (id == '' and string.sub(fields[index], 1, #own) == own) then
      removed = removed + redis.call('HDEL', chat, fields[index], fields[index + 1])
    end
  end
  if removed > 0 then
    redis.call('HINCRBY', chat, 'version', 1)
    redis.call('SPUBLISH', channel, '')
  end
  return removed
end
