#!lua flags=allow-oom
-- Hands out an outbox's entries through its consumer group: first those that another consumer took and never
-- finished, then new ones. All nodes share one consumer name, so that dead nodes leave nothing behind.

local function handle(keys, group, abandoned_ms, count)
  local outbox = keys[1]
  if redis.call('XLEN', outbox) == 0 then
    return {}
  end
  redis.pcall('XGROUP', 'CREATE', outbox, group, '0') -- fails, harmlessly, once the group exists
  local entries = redis.call('XAUTOCLAIM', outbox, group, 'any', abandoned_ms, '0', 'COUNT', count)[2]
  if #entries > 0 then
    return entries
  end
  local new = redis.call('XREADGROUP', 'GROUP', group, 'any', 'COUNT', count, 'STREAMS', outbox, '>')
  return new and new[1][2] or {}
end
