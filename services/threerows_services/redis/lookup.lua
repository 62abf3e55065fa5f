#!lua flags=no-writes
-- Runs a job's read-only commands, which a full Redis still answers, and returns their replies.

local function handle(_, commands)
  local replies = {}
  for index, command in ipairs(commands) do
    replies[index] = redis.call(unpack(command))
  end
  return replies
end
