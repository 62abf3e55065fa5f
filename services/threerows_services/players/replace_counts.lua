#!lua flags=allow-oom
-- Replaces a player's counts, if they are still as the caller saw them. Returns 1, or 0 if a table was counted since.

local function handle(keys, seen, counts)
  local records, stale = keys[1], {}
  local stored = redis.call('HGETALL', records)
  for index = 1, #stored, 2 do
    local field = stored[index]
    if string.find(field, ':', 1, true) then
      if seen[field] ~= stored[index + 1] then
        return 0
      end
      stale[#stale + 1] = field
    end
  end
  for _, field in ipairs(stale) do
    redis.call('HDEL', records, field)
  end
  for field, count in pairs(counts) do
    redis.call('HSET', records, field, count)
  end
  return 1
end
