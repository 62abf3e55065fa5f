#!lua flags=allow-oom
-- Removes an archived table from a player's history, and notes that it did: record_result.lua relies on both fields.

local function handle(keys, entry, ended)
  local history, records = keys[1], keys[2]
  redis.call('ZREM', history, entry)
  redis.call('HINCRBY', records, 'forgotten', 1)
  if tonumber(ended) > tonumber(redis.call('HGET', records, 'forgotten_until') or 0) then
    redis.call('HSET', records, 'forgotten_until', ended)
  end
  return 1
end
