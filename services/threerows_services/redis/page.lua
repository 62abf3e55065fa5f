#!lua flags=no-writes
-- One page of an index. Its members are "{list}|{13 digits}|{id}", all with score 0, so that a list is a range.
-- Returns the "{13 digits}|{id}" parts between `low` and `high` that may be among the first `limit`.

-- The first numbers that this call has met, in any partition. Nothing beyond the last of them can make the page.
local leading, met = {}, {}

local function range(key, list, low, high, limit, oldest_first)
  local edge = leading[limit] and string.format('%013.0f', leading[limit])
  if oldest_first then
    local last = edge and edge ~= string.sub(high, 1, 13) and edge .. '~' or high
    return redis.call('ZRANGE', key, '(' .. list .. low, '(' .. list .. last, 'BYLEX', 'LIMIT', 0, limit)
  end
  local last = edge and edge ~= string.sub(low, 1, 13) and edge or low
  return redis.call('ZRANGE', key, '(' .. list .. high, '(' .. list .. last, 'BYLEX', 'REV', 'LIMIT', 0, limit)
end

local function handle(keys, names, low, high, limit, oldest_first)
  local found = {}
  if redis.call('EXISTS', keys[1]) == 0 then
    return found
  end
  for _, name in ipairs(names) do
    local members = range(keys[1], name .. '|', low, high, limit, oldest_first)
    for _, member in ipairs(members) do
      local place = string.sub(member, #name + 2)
      if not met[place] then
        met[place] = true
        found[#found + 1] = place
        leading[#leading + 1] = tonumber(string.sub(place, 1, 13))
      end
    end
    if #members > 0 then
      table.sort(leading, not oldest_first and function(a, b) return a > b end or nil)
      for index = #leading, limit + 1, -1 do
        leading[index] = nil
      end
    end
  end
  return found
end
