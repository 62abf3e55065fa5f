#!lua flags=allow-oom
-- Puts each of a partition's open tables, which are those in `clocks`, into `held`. Returns how many there are.
-- A hold that is newer than the lost event has already dealt with that loss, so each loss replaces a deck only once.

local function handle(keys, now, lost_at)
  local clocks, held, held_at = keys[1], keys[2], keys[3]
  if lost_at and tonumber(redis.call('GET', held_at) or 0) > tonumber(lost_at) then
    return 0
  end
  local open = redis.call('ZRANGE', clocks, 0, -1)
  for _, id in ipairs(open) do
    redis.call('ZADD', held, 0, id)
  end
  redis.call('SET', held_at, now)
  return #open
end
