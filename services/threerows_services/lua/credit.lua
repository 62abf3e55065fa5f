#!lua
-- Credits one finished table to one player, exactly once: the history entry and the counts go in together, and
-- an entry that is already there stops the counts.

local function handle(keys, entry, counts, game)
  local history, records = keys[1], keys[2]
  if redis.call('ZADD', history, 'NX', 0, entry) == 1 then
    for _, count in ipairs(counts) do
      redis.call('HINCRBY', records, game .. ':' .. count[1], count[2])
    end
  end
  return 1
end
