#!lua
-- Applies index writes if a stream still ends where the writer thinks. Returns 1, or 0 if it has moved on.

local function handle(keys, after, writes)
  local last = redis.call('XREVRANGE', keys[1], '+', '-', 'COUNT', '1')[1]
  if (last and last[1] or '') ~= after then
    return 0
  end
  for _, write in ipairs(writes) do
    redis.call(unpack(write))
  end
  return 1
end
