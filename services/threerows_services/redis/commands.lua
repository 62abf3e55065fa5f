#!lua
-- Runs a job's commands atomically, and returns their replies.

local function handle(_, commands)
  local replies = {}
  for index, command in ipairs(commands) do
    replies[index] = redis.call(unpack(command))
  end
  return replies
end
