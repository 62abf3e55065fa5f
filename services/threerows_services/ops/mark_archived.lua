#!lua flags=allow-oom
-- Notes that the archive holds a stream up to entry `head`, unless Redis still has those entries itself.

local function seq(id)
  return tonumber(string.match(id, '^%d+'))
end

local function handle(keys, name, head)
  local first = redis.pcall('XRANGE', keys[1], '-', '+', 'COUNT', '1')[1]
  if not first or seq(first[1]) > seq(head) then
    redis.call('HSETNX', keys[2], name, head)
  end
  return 1
end
