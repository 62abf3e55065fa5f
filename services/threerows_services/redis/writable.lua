#!lua flags=allow-oom
-- Does nothing. But it does not promise that, so a Redis that refuses writes refuses it. A full one does not.

local function handle()
  return 1
end
