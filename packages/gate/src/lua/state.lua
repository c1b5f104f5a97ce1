-- The gate: one script, joined from these files in the order state, breaker, exits, quota, limits, main.
-- KEYS[1]  the epoch's hash; KEYS[2] the exits' hash. Each host's key is built from its name.
-- ARGV[1]  JSON: { epoch, worker, batch, seeds, ops }. The ops and their replies are typed in protocol.ts.
-- Replies with "stale" if the epoch is over, else JSON: { replies, one for each op; memories that changed; now }.
local LEASE = 8000
local input = cjson.decode(ARGV[1])
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000

local epoch, seen, grace = unpack(redis.call('HMGET', KEYS[1], 'id', 'seen', 'grace'))
if epoch ~= input.epoch then return 'stale' end

-- A worker numbers its batches, and sends one again if the reply was lost. It then gets the first reply, and no op
-- runs twice. A batch that was delayed until after its successor is not run at all.
local replyKey = 'steadfetch:reply:' .. input.worker
if input.batch then
  local lastEpoch, lastBatch = unpack(redis.call('HMGET', replyKey, 'epoch', 'batch'))
  if lastEpoch == epoch and tonumber(lastBatch) >= input.batch then return redis.call('HGET', replyKey, 'reply') end
end

local leasesLapse = now - tonumber(seen) < 5000 and now > (tonumber(grace) or 0)

local states = {}

local function counters(at)
  return { at = at, sent = 0, accepted = 0, refused = 0, peak = 0 }
end

local function size(set)
  local n = 0
  for _ in pairs(set) do n = n + 1 end
  return n
end

-- Takes off a request that ended with no word on the quota, because the host may have counted it.
local function countUnreported(gate)
  gate.unreported = (gate.unreported or 0) + 1
  local quota = gate.quota
  if quota and quota.resetAt > now then quota.remaining = quota.remaining - 1 end
end

-- A host's or a shared gate's state; nil if Redis has none from this epoch and no seed came with the call.
local function load(name)
  if states[name] then return states[name] end
  local packed = redis.call('GET', 'steadfetch:host:' .. name)
  local state = packed and cmsgpack.unpack(packed)
  if not state or state.epoch ~= epoch then
    state = input.seeds[name]
    if not state then return nil end
    state.epoch, state.permits, state.line, state.count = epoch, {}, {}, counters(now)
    state.breakers = state.breakers or {}
  end
  if leasesLapse then
    for id, ends in pairs(state.permits) do
      if ends < now then
        state.permits[id] = nil
        countUnreported(state)
      end
    end
  end
  for i = #state.line, 1, -1 do
    if state.line[i].ends < now then table.remove(state.line, i) end
  end
  states[name] = state
  return state
end

-- What must outlive Redis. The caller writes it to Postgres, and gives it back as a seed.
local function memoryOf(state)
  local memory = { pace = state.pace, rate = state.rate, concurrency = state.concurrency }
  if state.pace then memory.sampledAt = state.sampledAt end
  if (state.pausedUntil or 0) > now then memory.pausedUntil, memory.hint = state.pausedUntil, state.hint end
  -- The count changes too often to be stored. A quota that is used up is stored as a pause, and any other starts again
  -- with one request, whose answer gives the count.
  if state.quota then memory.quota = { remaining = 0, resetAt = 0, reportedAt = 0 } end
  for scope, breaker in pairs(state.breakers) do
    if breaker.opened then
      memory.breakers = memory.breakers or {}
      memory.breakers[scope] = breaker
    end
  end
  return memory
end

-- An idle host's key soon expires, so Redis does not grow with the number of hosts.
local function save(name, state)
  local idle = next(state.breakers) and 600000 or next(state.permits) and 90000 or 20000
  local ttl = math.min(idle + math.max(0, (state.nextAt or 0) - now), 86400000)
  redis.call('SET', 'steadfetch:host:' .. name, cmsgpack.pack(state), 'PX', math.ceil(ttl))
end
