#!lua flags=allow-oom
-- Compares rows of the journal with one partition, and returns the streams whose journaled entries Redis lacks.
-- If there are none, the partition's cursor moves from `old` to `new`. Does nothing if it is not at `old`.

local function seq(id)
  return tonumber(string.match(id, '^%d+'))
end

local function handle(keys, old, new, rows)
  local cursor, ended, journaled, archived = unpack(keys, 1, 4)
  local lacking = {}
  if old and (redis.call('GET', cursor) or '0') ~= old then
    return lacking
  end
  for _, row in ipairs(rows) do
    local name, stream, head, time = unpack(row)
    local last = redis.pcall('XREVRANGE', stream, '+', '-', 'COUNT', '1')[1]
    local left = redis.call('HGET', archived, name)
    local held = last and (last[1] == head or redis.call('XRANGE', stream, head, head)[1])
    if held then
      redis.call('ZADD', journaled, 'NX', time, name)
    end
    if not (held or left and seq(left) >= seq(head)) then
      lacking[#lacking + 1] = name
    elseif last and last[1] ~= head then -- it has grown
      redis.call('ZADD', ended, 'NX', 0, name)
    else
      redis.call('ZREM', ended, name)
    end
  end
  if new and #lacking == 0 then
    redis.call('SET', cursor, new)
  end
  return lacking
end
