#!lua flags=no-writes
-- Returns the id of a log's last entry; up to `count` of its entries in Redis, from the one that holds event `from`;
-- and the id of its last entry in the archive. If the reader already knows the last entry, there are no entries.
-- A damaged log gives the cause instead.

local function lost_entries(stream)
  local info, named = redis.call('XINFO', 'STREAM', stream), {}
  for index = 1, #info, 2 do
    named[info[index]] = info[index + 1]
  end
  return named['length'] ~= named['entries-added']
end

local function handle(keys, name, from, count, known)
  local stream = keys[1]
  local newest = redis.pcall('XREVRANGE', stream, '+', '-', 'COUNT', '1')
  if newest.err then
    return 'its key is not a stream'
  end
  local archived = redis.call('HGET', keys[2], name) or ''
  local last = newest[1] and newest[1][1] or archived
  if last == known then
    if last == '' and from == '1' and redis.call('EXISTS', stream) == 1 then
      return 'all its entries have been deleted'
    end
    return {last, {}, ''}
  end
  -- A gap at the end, or before a checkpoint, would not be met by reading. Only the stream's own count shows it.
  if from == '1' and newest[1] and lost_entries(stream) then
    return 'an entry has been deleted from it'
  end
  return {last, redis.call('XRANGE', stream, from, '+', 'COUNT', count), archived}
end
