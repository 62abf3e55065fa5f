
-- Follows every script. A job is {partition, keys, arguments}; its keys are declared in KEYS too.
local replies = {}
for index, job in ipairs(cmsgpack.unpack(ARGV[1])) do
  replies[index] = handle(job[2], unpack(job[3]))
end
return replies
