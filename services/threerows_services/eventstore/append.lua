#!lua
-- For each job: appends one entry to a stream if the stream still ends where the writer thinks, and with it,
-- atomically, updates the partition's indexes and tells the other nodes. Job n's stream is KEYS[n]. The
-- `held` sets of the jobs' partitions follow the streams.
--
-- Scripts do not roll back, so every check comes before a job's first write. The line above makes a full Redis refuse
-- the whole script up front. Running a job twice is harmless: the second time, the stream has moved on.

local STORED, BEHIND, BROKEN, HELD = 1, 0, -1, -2
local call, try = redis.call, redis.pcall
local signature, all_nodes, own, channel_suffix = ARGV[2], ARGV[3], tonumber(ARGV[4]), ARGV[5]
local arguments = cmsgpack.unpack(ARGV[1])
local jobs = #arguments / 9

-- As a rule nothing is held, and one look tells that for all the jobs.
local holding = call('EXISTS', unpack(KEYS, jobs + 1, jobs + ARGV[6])) > 0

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
  local last, writes, secret = newest[1] and newest[1][1], nil, nil
  if extras then
    writes, secret = extras[1], extras[2]
    -- A log that has moved to the archive has no stream here, and ends where the `archived` hash says.
    last = last or call('HGET', extras[3], extras[4])
  end
  if (last or '') ~= after then
    return BEHIND
  end
  -- A held stream takes only an entry with a new secret, which frees it: see tables/new_decks.py.
  local partition, name
  if holding then
    partition, name = string.match(stream, '^(.-}:).-:(.*)')
    if not secret and call('ZSCORE', partition .. 'held', name) then
      return HELD
    end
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
  if holding and secret then
    call('ZREM', partition .. 'held', name)
  end
  if announcing and subscribers(stream .. channel_suffix) > (subscribed and 1 or 0) then
    -- A secret is not published. With no entry in the message, the other nodes read the log.
    local news = secret and signature
      or signature .. after .. '\n' .. id .. '\n' .. at .. '\n' .. by .. '\n' .. sum .. '\n' .. events .. '\n' .. command
    call('SPUBLISH', stream .. channel_suffix, news)
  end
  return STORED
end

local replies = {}
for job = 1, jobs do
  replies[job] = append(KEYS[job], unpack(arguments, 9 * job - 8, 9 * job))
end
return replies
