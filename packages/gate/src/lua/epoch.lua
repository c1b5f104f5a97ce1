-- Names the present life of Redis, and starts a new one after a flush or a restart.
-- KEYS[1]  the epoch's hash
-- ARGV[1]  the server's run_id, which tells a restart from a snapshot; ARGV[2] a name for a new epoch
-- Replies with the epoch's name.
local time = redis.call('TIME')
local now = time[1] * 1000
local id, server, seen = unpack(redis.call('HMGET', KEYS[1], 'id', 'server', 'seen'))
if not id or server ~= ARGV[1] then
  id = ARGV[2]
  redis.call('HSET', KEYS[1], 'id', id, 'server', ARGV[1])
elseif now - tonumber(seen) > 4000 then
  -- Nobody could renew a lease meanwhile, so none lapses until they have had their turn.
  redis.call('HSET', KEYS[1], 'grace', now + 3500)
end
redis.call('HSET', KEYS[1], 'seen', now)
return id
