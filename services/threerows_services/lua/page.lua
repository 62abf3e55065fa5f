#!lua flags=no-writes
-- One page of an index. Its members are "{list}{13 digits}|{id}", all with score 0, so that a list is a range.
-- Returns the "{13 digits}|{id}" parts that come before `cursor` and may be among the `limit` greatest.

-- The greatest numbers that this call has met, in any partition. Nothing below the last of them can make the page.
local greatest, met = {}, {}

local function handle(keys, lists, cursor, limit)
  local found = {}
  for _, list in ipairs(lists) do
    local floor = greatest[limit] and string.format('%013.0f', greatest[limit]) or ''
    local members = redis.call('ZRANGE', keys[1], '(' .. list .. cursor, '[' .. list .. floor,
      'BYLEX', 'REV', 'LIMIT', 0, limit)
    for _, member in ipairs(members) do
      local place = string.sub(member, #list + 1)
      if not met[place] then
        met[place] = true
        found[#found + 1] = place
        greatest[#greatest + 1] = tonumber(string.sub(place, 1, 13))
      end
    end
    if #members > 0 then
      table.sort(greatest, function(a, b) return a > b end)
      for index = #greatest, limit + 1, -1 do
        greatest[index] = nil
      end
    end
  end
  return found
end
