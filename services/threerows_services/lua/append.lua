#!lua
-- Appends one entry to a table's stream if the stream still ends where the writer thinks, and with it, atomically,
-- updates the partition's indexes and tells the other nodes. Returns 1, or 0 for "catch up and decide again".
--
-- Scripts do not roll back, so every check comes before the first write. The line above makes a full Redis refuse
-- the whole script up front. Running a job twice is harmless: the second time, the stream has moved on.

local function handle(keys, after, id, fields, effects, announce, older)
  local stream = keys[1]
  local last = redis.call('XREVRANGE', stream, '+', '-', 'COUNT', '1')[1]
  if (last and last[1] or '') ~= after then
    return 0
  end
  if older then
    -- The writer holds only the receipts since a checkpoint: that must exist, and must not know this command.
    local found = redis.call('HMGET', keys[2], older[1], older[2])
    if not found[1] or found[2] then
      return 0
    end
  end

  if id then
    redis.call('XADD', stream, id, unpack(fields))
  end
  for _, effect in ipairs(effects) do
    redis.call(unpack(effect))
  end
  -- `announce` is the writer's name and how many of the subscribers are its own.
  if announce and redis.call('PUBSUB', 'SHARDNUMSUB', stream)[2] > announce[2] then
    redis.call('SPUBLISH', stream, announce[1] .. cmsgpack.pack({after, id, fields}))
  end
  return 1
end
