#!lua flags=allow-oom
-- Takes tables whose time has come from a schedule, at most `most` in the whole call. Each stays in the schedule,
-- put off until `lease`, so that if the claimer dies another node finds it then.

local claimed = 0

local function handle(keys, now, lease, most)
  if claimed >= most then
    return {}
  end
  local due = redis.call('ZRANGE', keys[1], '-inf', now, 'BYSCORE', 'LIMIT', 0, most - claimed)
  for _, id in ipairs(due) do
    redis.call('ZADD', keys[1], lease, id)
  end
  claimed = claimed + #due
  return due
end
