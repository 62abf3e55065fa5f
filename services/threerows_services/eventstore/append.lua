#!lua
-- For each job: appends one entry to a stream if the stream still ends where the writer thinks, and with it,
-- atomically, updates the partition's indexes and tells the other nodes. Job n's stream is KEYS[n].
--
-- Scripts do not roll back, so every check comes before a job's first write. The line above makes a full Redis refuse
-- the whole script up front. Running a job twice is harmless: the second time, the stream has moved on.

local STORED, BEHIND, BROKEN, HELD = 1, 0, -1, -2
local call, try = redis.call, redis.pcall
local signature, all_nodes, own, channel_suffix = ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]

local function subscribers(channel)
  return call('PUBSUB', 'SHARDNUMSUB', channel)[2]
end

-- Every node listens to `all_nodes`, so a node that is alone there need not look for listeners job by job.
local announcing = signature ~= '' and (all_nodes == '' or subscribers(all_nodes) > own)

-- One bad key must not fail the other jobs. Any other error is Redis's own, and fails them all.
local function failed(reply)
  if string.find(reply.err, 'WRONGTYPE') or string.find(reply.err, 'ID specified in XADD') then
    return BROKEN
  end
  error(reply)
end

local function append(stream, after, id, at, by, command, sum, events, subscribed, extras)
  local newest = try('XREVRANGE', stream, '+', '-', 'COUNT', '1')
  if newest.err then
    return failed(newest)
  end
  local last, guard, writes, secret = newest[1] and newest[1][1], nil, nil, nil
  if extras then
    guard, writes, secret = extras[1], extras[2], extras[3]
    -- A log that has moved to the archive has no stream here, and ends where the `archived` hash says.
    last = last or call('HGET', extras[4], extras[5])
  end
  if (last or '') ~= after then
    return BEHIND
  end
  if guard then
    -- The writer holds only the receipts since a checkpoint: that must exist, and must not know this command.
    local found = try('HMGET', guard[1], guard[2], guard[3])
    if not found[1] or found[2] then
      return BEHIND
    end
  end
  -- A held stream takes only an entry with a new secret, which frees it: see tables/new_decks.py.
  local partition, name = string.match(stream, '^(.-}:).-:(.*)')
  if not secret and call('ZSCORE', partition .. 'held', name) then
    return HELD
  end

  local added
  if secret then
    added = try('XADD', stream, id, 'at', at, 'by', by, 'id', command, 'sum', sum, 'events', events, 'secret', secret)
  else
    added = try('XADD', stream, id, 'at', at, 'by', by, 'id', command, 'sum', sum, 'events', events)
  end
  if added ~= id then
    return failed(added)
  end
  for index = 1, writes and #writes or 0 do
    call(unpack(writes[index]))
  end
  if secret then
    call('ZREM', partition .. 'held', name)
  end
  if announcing and subscribers(stream .. channel_suffix) > (subscribed and 1 or 0) then
    local fields = {'at', at, 'by', by, 'id', command, 'sum', sum, 'events', events}
    -- A secret is not published. With no entry in the message, the other nodes read the log.
    call('SPUBLISH', stream .. channel_suffix, signature .. (secret and '' or cmsgpack.pack({after, id, fields})))
  end
  return STORED
end

local arguments, replies = cmsgpack.unpack(ARGV[1]), {}
for job = 1, #arguments / 9 do
  replies[job] = append(KEYS[job], unpack(arguments, 9 * job - 8, 9 * job))
end
return replies
