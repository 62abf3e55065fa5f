#!lua flags=allow-oom
-- Counts one finished table for one player, exactly once: the history entry and the counts go in together, and
-- an entry that is already there stops the counts.
--
-- An entry leaves when its table is archived (forget.lua), so for a table that old its absence proves nothing. The
-- reply is then how many entries have left. The caller makes sure that the table is not in the archive, and calls
-- again with that number as `checked`, which holds for as long as no other entry has left.

local function handle(keys, entry, counts, ended, checked)
  local history, records = keys[1], keys[2]
  if redis.call('ZSCORE', history, entry) then
    return false
  end
  local forgotten = redis.call('HMGET', records, 'forgotten', 'forgotten_until')
  if tonumber(ended) <= tonumber(forgotten[2] or 0) and checked ~= forgotten[1] then
    return forgotten[1]
  end
  redis.call('ZADD', history, 0, entry)
  for field, count in pairs(counts) do
    redis.call('HINCRBY', records, field, count)
  end
  return false
end
