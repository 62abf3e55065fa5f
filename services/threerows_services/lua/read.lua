#!lua flags=no-writes
-- The id of a stream's last entry, and up to `count` entries from the one that holds event `from`.
-- If the last entry is the one that the reader already knows, there are no entries.

local function handle(keys, from, count, known)
  local last = redis.call('XREVRANGE', keys[1], '+', '-', 'COUNT', '1')[1]
  if not last or last[1] == known then
    return {last and last[1] or '', {}}
  end
  return {last[1], redis.call('XRANGE', keys[1], from, '+', 'COUNT', count)}
end
