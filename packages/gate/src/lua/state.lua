-- The gate is one script, joined from these files in the order state, breaker, exits, quota, limits, domain, main.
-- KEYS[1]  the epoch's hash; KEYS[2] the exits' hash. Each host's key is built from its name.
-- ARGV[1]  JSON: { epoch, worker, batch, saved, ops }. The ops and their replies are typed in protocol.ts.
-- Returns "stale" if the epoch has ended, and otherwise JSON: { replies, changed, now }.
--
-- A host's state has these fields:
--   permits            when the lease of each request in flight ends, by its id
--   parsing            the requests whose permits are released, and whose pages are still being parsed
--   line               the requests that wait for a permit, first come first served
--   pausedUntil, hint  the end of a pause, and the seconds that the host asked for
--   count, older       the counters of the pace controller's next sample, in two halves
--   pace               that controller's JSON, from which rate, concurrency and burst are copied
--   breakers, quota    see breaker.lua and quota.lua
--   domain             see domain.lua
local LEASE = 8000
-- This is raised when a migration converts the saved states. A state in another format is read from Postgres again.
local FORMAT = 2
-- A run's breaker that no probe has tested for this long belongs to a run that has ended.
local FORGET_BREAKER = 86400000
local input = cjson.decode(ARGV[1])
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000

local epoch, seen, grace = unpack(redis.call('HMGET', KEYS[1], 'id', 'seen', 'grace'))
if epoch ~= input.epoch then return 'stale' end
local leasesLapse = now - tonumber(seen) < 5000 and now > (tonumber(grace) or 0)

-- A worker numbers its batches, and sends one again if the reply was lost. It then gets the first reply, so no op
-- runs twice. A batch that was delayed until after its successor is not run at all.
local replyKey = 'steadfetch:reply:' .. input.worker
if input.batch then
  local lastEpoch, lastBatch = unpack(redis.call('HMGET', replyKey, 'epoch', 'batch'))
  if lastEpoch == epoch and tonumber(lastBatch) >= input.batch then return redis.call('HGET', replyKey, 'reply') end
end

local states = {}

local function counters(at)
  return { at = at, sent = 0, accepted = 0, refused = 0, peak = 0 }
end

local function size(set)
  local n = 0
  for _ in pairs(set) do n = n + 1 end
  return n
end

local function isTripped(breaker)
  return breaker ~= nil and (breaker.state == 'open' or breaker.state == 'half_open')
end

-- A request that ends with no word on the quota is taken off it, because the host may have counted it.
local function countUnreported(gate)
  gate.unreported = (gate.unreported or 0) + 1
  if gate.quota and gate.quota.resetAt > now then gate.quota.remaining = gate.quota.remaining - 1 end
end

-- Removes the permits and the places in a queue that were not renewed in time. Returns how many permits those were.
local function dropLapsed(holder)
  local lapsed = 0
  for id, ends in pairs(holder.permits) do
    if leasesLapse and ends < now then holder.permits[id], lapsed = nil, lapsed + 1 end
  end
  for i = #holder.line, 1, -1 do
    if holder.line[i].ends < now then table.remove(holder.line, i) end
  end
  return lapsed
end

-- Returns nil if Redis has no state from this epoch, and the caller has not sent the one saved in Postgres.
local function load(name)
  if states[name] then return states[name] end
  local packed = redis.call('GET', 'steadfetch:host:' .. name)
  local state = packed and cmsgpack.unpack(packed)
  local isCurrent = state and state.epoch == epoch
  if not isCurrent or state.format ~= FORMAT then
    local permits = isCurrent and state.permits or {}
    state = input.saved[name]
    if not state then return nil end
    state.epoch, state.format, state.permits, state.line, state.parsing = epoch, FORMAT, permits, {}, {}
    state.count, state.breakers = counters(now), state.breakers or {}
  end
  for _ = 1, dropLapsed(state) do countUnreported(state) end
  if state.domain then dropLapsed(state.domain) end
  for id, page in pairs(state.parsing) do
    if page.ends < now then state.parsing[id] = nil end
  end
  for scope, breaker in pairs(state.breakers) do
    if scope ~= 'host' and isTripped(breaker) and breaker.probeAt < now - FORGET_BREAKER then state.breakers[scope] = nil end
  end
  states[name] = state
  return state
end

-- Returns the part that must survive a wipe. The caller writes it to Postgres whenever an op sets `changed`.
local function durablePart(state)
  local part = { pace = state.pace, rate = state.rate, concurrency = state.concurrency, sampledAt = state.pace and state.sampledAt }
  if (state.pausedUntil or 0) > now then part.pausedUntil, part.hint = state.pausedUntil, state.hint end
  -- The count changes too often to be saved. A quota that is used up is saved as a pause, and any other starts again
  -- with one request, whose answer gives the count.
  if state.quota then part.quota = { remaining = 0, resetAt = 0, reportedAt = 0 } end
  for scope, breaker in pairs(state.breakers) do
    if isTripped(breaker) then
      part.breakers = part.breakers or {}
      part.breakers[scope] = breaker
    end
  end
  return part
end

-- An idle host's key soon expires, so Redis does not grow with the number of hosts.
local function save(name, state)
  local idle = next(state.breakers) and 600000 or next(state.permits) and 90000 or 20000
  local ttl = math.min(idle + math.max(0, (state.nextAt or 0) - now), 86400000)
  redis.call('SET', 'steadfetch:host:' .. name, cmsgpack.pack(state), 'PX', math.ceil(ttl))
end
