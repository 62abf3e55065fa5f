#!lua
-- Credits one finished table to one player, exactly once: the history entry and the counts go in together, and
-- an entry that is already there stops the counts. Sums do not depend on order, so neither do ratings.

local function handle(keys, entry, counts, game, player, zero)
  local history, records, leaders = keys[1], keys[2], keys[3]
  local function place()
    local gained = redis.call('HGET', records, game .. ':gained')
    return gained and string.format('%s|%013.0f|%s', game, zero + tonumber(gained), player)
  end

  local before = place()
  if redis.call('ZADD', history, 'NX', 0, entry) == 1 then
    for _, count in ipairs(counts) do
      redis.call('HINCRBY', records, game .. ':' .. count[1], count[2])
    end
  end
  local after = place()
  if before and before ~= after then
    redis.call('ZREM', leaders, before)
  end
  if after then
    redis.call('ZADD', leaders, 0, after)
  end
  return 1
end
