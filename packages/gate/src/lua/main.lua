local ops = {}

function ops.acquire(op, gate, host)
  local exit = op.exit and loadExit(op)
  local refusal, most, probeAt = checkBreakers(host, gate, op)
  refusal = refusal or (exit and checkExit(exit))
  if refusal then
    dequeue(gate, op.id)
    wakeWaiters(gate, op)
    return withLimits(refusal, gate, op)
  end

  pauseForQuota(gate)
  local cause, wait = checkLimits(gate, op, most, probeAt)
  if cause then
    local place = placeOf(gate, op.id)
    -- A request that is already in the queue keeps its place through a longer wait than a new one would take on.
    local queued = wait <= op.maxSleep or (place ~= nil and cause == 'rate' and wait <= 2000)
    if queued then
      gate.line[place or #gate.line + 1] =
        { id = op.id, worker = input.worker, ends = now + wait + POLL, listening = cause == 'concurrency' }
    else
      dequeue(gate, op.id)
    end
    return withLimits({ cause = cause, wait = wait, queued = queued, hint = gate.hint }, gate, op)
  end

  dequeue(gate, op.id)
  admit(gate, op)
  if probeAt then startProbe(host, op) end
  wakeWaiters(gate, op)
  return withLimits({
    admitted = now, inFlight = size(gate.permits), probe = probeAt ~= nil,
    forRun = (host.breakers[op.run] or {}).prober == op.id, exit = exit and useExit(exit),
    unreported = gate.unreported or 0, nextIn = (gate.nextAt or now) - now, answeredAgo = host.answeredAt and now - host.answeredAt,
  }, gate, op)
end

function ops.release(op, gate, host)
  gate.permits[op.id] = nil
  dequeue(gate, op.id)
  local sample, incident = countAnswer(gate, op)
  if op.sent then countQuota(gate, op) end
  pauseForQuota(gate)
  if op.host == 'healthy' then host.answeredAt = now end
  recordVerdict(host, 'host', incident and 'failure' or op.host, op)
  recordVerdict(host, op.run, op.runVerdict, op)
  if op.runVerdictFollows then host.unjudged[op.id] = { run = op.run, ends = now + LEASE } end
  if op.exit then recordExitVerdict(loadExit(op), op.exitVerdict, op) end
  wakeWaiters(gate, op)
  return { pausedFor = (gate.pausedUntil or 0) - now, paceInput = sample and { sample = sample, isIncident = incident, pace = gate.pace } }
end

function ops.reportRun(op, gate, host)
  host.unjudged[op.id] = nil
  recordVerdict(host, op.run, op.runVerdict, op)
  wakeWaiters(gate, op)
  return {}
end

function ops.blameExit(op)
  recordExitVerdict(loadExit(op), 'blamed', op)
  return {}
end

-- This also registers a permit from an earlier epoch.
function ops.renew(op, gate)
  gate.permits[op.id] = now + LEASE
  return {}
end

function ops.setPace(op, gate)
  gate.pace, gate.rate, gate.concurrency, gate.escorts, gate.changed = op.pace, op.rate, op.concurrency, op.burst, true
  if op.pause then pause(gate, op.pause) end
  return { pausedFor = (gate.pausedUntil or 0) - now }
end

function ops.abandon(op, _, host)
  local breaker = host.breakers[op.scope]
  if breaker and breaker.opened then breaker.abandoned, host.changed = breaker.abandoned or now, true end
  return {}
end

function ops.resetBreakers(op, _, host)
  for _, scope in ipairs({ 'host', op.run }) do
    host.changed = host.changed or (host.breakers[scope] or {}).opened ~= nil
    host.breakers[scope] = nil
  end
  return {}
end

function ops.inspect(_, gate, host)
  local reply = durablePart(gate)
  reply.breakers, reply.inFlight, reply.latency, reply.now = host.breakers, size(gate.permits), gate.latency, now
  return reply
end

local replies = {}
for i, op in ipairs(input.ops) do
  for key, value in pairs(op.terms) do op[key] = value end
  local gate, host = load(op.gate), load(op.name)
  replies[i] = gate and host and ops[op.op](op, gate, host) or { needsState = true }
end

local changed = {}
for name, state in pairs(states) do
  if state.changed then changed[name] = durablePart(state) end
  state.changed = nil
  save(name, state)
end
for key, exit in pairs(exits) do redis.call('HSET', KEYS[2], key, cjson.encode(exit)) end
local output = cjson.encode({ replies = replies, changed = changed, now = now })
if input.batch then
  redis.call('HSET', replyKey, 'epoch', epoch, 'batch', input.batch, 'reply', output)
  redis.call('PEXPIRE', replyKey, 90000)
end
return output
