-- Returns the id of the present epoch. A new epoch begins whenever Redis may have lost data: after a flush or a restart.
-- KEYS[1]  the epoch's hash
-- ARGV[1]  the server's run_id, which shows a restart even if a snapshot has brought the hash back
-- ARGV[2]  the id for a new epoch
local now = redis.call('TIME')[1] * 1000
local id, server, seen = unpack(redis.call('HMGET', KEYS[1], 'id', 'server', 'seen'))
if not id or server ~= ARGV[1] then
  id = ARGV[2]
  redis.call('HSET', KEYS[1], 'id', id, 'server', ARGV[1])
elseif now - tonumber(seen) > 4000 then
  -- No worker has reached Redis for a while, so leases do not lapse until the workers have had time to renew them.
  redis.call('HSET', KEYS[1], 'grace', now + 3500)
end
redis.call('HSET', KEYS[1], 'seen', now)
return id
