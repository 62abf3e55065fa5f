#!lua flags=no-writes
-- Whether the connection's user may run a command with these arguments. One that Redis lacks is not permitted.

local function handle(_, command)
  local known, permitted = pcall(redis.acl_check_cmd, unpack(command))
  return known and permitted == true and 1 or 0
end
