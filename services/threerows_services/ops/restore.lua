#!lua
-- Writes one record of a backup: a stream's next entries, or fields of a hash. Entries that are already there are
-- passed over, so a restore that broke off can be run again.

local function seq(id)
  return tonumber(string.match(id, '^%d+'))
end

local function handle(keys, entries, fields)
  if entries then
    local last = redis.call('XREVRANGE', keys[1], '+', '-', 'COUNT', '1')[1]
    for _, entry in ipairs(entries) do
      if not last or seq(entry[1]) > seq(last[1]) then
        redis.call('XADD', keys[1], entry[1], unpack(entry[2]))
      end
    end
  else
    redis.call('HSET', keys[1], unpack(fields))
  end
  return 1
end
