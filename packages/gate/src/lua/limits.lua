-- A gate's pause, rate and concurrency, and the counts that the pace controller learns from.
-- Timers fire late, so a request may follow its predecessor this much sooner than the rate allows.
local CATCH_UP = 15
-- A waiter asks again at least this often, in case its wake-up message is lost.
local POLL = 250
-- The controller gets a sample each second once it has learnt a pace. Before that, the counters roll over every ten.
local SAMPLE, ROLL_OVER, IDLE = 1000, 10000, 2000

local function limitsOf(gate, op)
  local concurrency = math.min(op.concurrency, gate.concurrency or math.huge)
  local rate = math.min(op.rate or math.huge, gate.rate or math.huge)
  return concurrency, rate
end

local function withLimits(reply, gate, op)
  local concurrency, rate = limitsOf(gate, op)
  reply.concurrency, reply.rate = concurrency, rate < math.huge and rate or nil
  reply.latency, reply.burst = gate.latency, gate.burst
  return reply
end

-- Waiters form one queue for the whole fleet, so that no worker or run keeps a host to itself.
local function placeOf(gate, id)
  for i, waiter in ipairs(gate.line) do
    if waiter.id == id then return i end
  end
end

local function dequeue(gate, id)
  local place = placeOf(gate, id)
  if place then table.remove(gate.line, place) end
end

local function countAhead(gate, id)
  return (placeOf(gate, id) or #gate.line + 1) - 1
end

-- Puts a request at the end of the queue, or renews the place that it has. One that is `listening` is told of a free slot.
local function enqueue(gate, id, wait, listening)
  gate.line[countAhead(gate, id) + 1] = { id = id, worker = input.worker, ends = now + wait + POLL, listening = listening }
end

local function wakeFirst(gate, count)
  for i = 1, math.min(#gate.line, count) do
    local waiter = gate.line[i]
    if waiter.listening then redis.call('PUBLISH', 'steadfetch:wake:' .. waiter.worker, waiter.id) end
    waiter.listening = nil
  end
end

local function wakeWaiters(gate, op)
  wakeFirst(gate, limitsOf(gate, op) - size(gate.permits))
end

-- Returns nil if the request may go now, and otherwise the cause and the length of its wait.
local function checkLimits(gate, op, most, probeAt)
  local concurrency, rate = limitsOf(gate, op)
  local ahead = countAhead(gate, op.id)
  if (gate.pausedUntil or 0) > now then return 'retry_after', gate.pausedUntil - now end
  if (probeAt or 0) > now then return 'rate', probeAt - now end
  if rate < math.huge then
    if gate.count.sent + ahead <= (gate.burst or -1) then rate = op.rate or math.huge end
    -- If the rate has been raised since the last request, the wait shrinks at once.
    gate.nextAt = math.min(gate.nextAt or 0, (gate.spacedAt or 0) + 1000 / rate)
    local due = math.max(gate.nextAt, now - CATCH_UP) + ahead * 1000 / rate
    if due > now then return 'rate', due - now end
  end
  if size(gate.permits) + ahead >= math.min(concurrency, most, quotaSlots(gate)) then return 'concurrency', POLL end
end

local function admit(gate, op)
  local count = gate.count
  local _, rate = limitsOf(gate, op)
  if count.sent < (gate.burst or 0) then rate = op.rate or math.huge end
  -- After an idle time or a pause the spacing starts from now, because catching up would send a burst.
  local due = gate.nextAt or 0
  local rested = rate == math.huge or due < (gate.pausedUntil or 0) or now - due > 1000 / rate + CATCH_UP
  gate.spacedAt = rested and now or math.max(due, now - CATCH_UP)
  gate.nextAt = gate.spacedAt + 1000 / rate
  -- Time in which we sent nothing, for lack of work or of quota, says nothing of the rate that the host accepts. So
  -- it is left out of the sample.
  local idle = now - math.max(due, gate.admittedAt or now, not gate.waitedForQuota and gate.pausedUntil or 0) - 2 * (gate.latency or 0)
  if idle > (gate.waitedForQuota and 0 or IDLE) and count.sent > 0 then
    count.at = count.at + idle
    if gate.older then gate.older.at = gate.older.at + idle end
  end
  gate.admittedAt, gate.waitedForQuota = now, nil
  gate.permits[op.id] = now + LEASE
  if count.sent == 0 then count.at = now end
  count.sent, count.peak = count.sent + 1, math.max(count.peak, size(gate.permits))
end

local function pause(gate, ms, hint)
  if now + ms <= (gate.pausedUntil or 0) then return end
  gate.pausedUntil, gate.hint, gate.changed = now + ms, hint or gate.hint, true
end

local function takeSample(gate)
  local count, older = gate.count, gate.older or counters(now)
  local began = older.sent > 0 and older.at or count.at
  local sample = {
    seconds = (now - began) / 1000, idleSeconds = math.max(0, began - (gate.sampledAt or began)) / 1000,
    sent = count.sent + older.sent, accepted = count.accepted + older.accepted, refused = count.refused + older.refused,
    peak = math.max(count.peak, older.peak), latencySeconds = (gate.latency or 0) / 1000,
  }
  gate.sampledAt, gate.count, gate.older = now, counters(now), nil
  gate.count.peak = size(gate.permits)
  return sample
end

-- Returns a sample when the pace controller is due, and whether the answer is an incident: the refusal of a request
-- that was sent after the last incident. Those that were already in flight then are only counted.
local function countAnswer(gate, op)
  local count = gate.count
  if op.host == 'refusal' then
    if op.admitted < (gate.incidentAt or 0) then
      count.refused = count.refused + 1
      if op.hint then pause(gate, op.pause, op.hint) end
      return nil, false
    end
    gate.incidentAt, gate.nextAt = now, gate.spacedAt and op.rate and gate.spacedAt + 1000 / op.rate or 0
    if (gate.pausedUntil or 0) <= now then gate.hint = nil end
    -- The pause lasts at least until the worker has run the controller and sent the new pace.
    pause(gate, math.max(op.pause, 50), op.hint)
    return takeSample(gate), true
  end
  if not op.latency then return nil end
  count.accepted = count.accepted + 1
  gate.latency = gate.latency and gate.latency + (op.latency - gate.latency) * 0.1 or op.latency
  if count.sent == 0 then return nil end
  if gate.pace and now - count.at >= SAMPLE then return takeSample(gate) end
  if not gate.pace and now - count.at >= ROLL_OVER then gate.older, gate.count = count, counters(now) end
end
