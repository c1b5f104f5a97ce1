local ops = {}

function ops.acquire(op, gate, host)
  local exit, domain = op.exit and loadExit(op), domainOf(op)
  local refusal, most, probeAt = checkBreakers(host, gate, op)
  refusal = refusal or (exit and checkExit(exit))
  if refusal then
    dequeue(gate, op.id)
    wakeWaiters(gate, op)
    leaveDomainLine(domain, op)
    return withLimits(refusal, gate, op)
  end

  pauseForQuota(gate)
  local cause, wait = checkLimits(gate, op, most, probeAt)
  if cause then
    leaveDomainLine(domain, op)
    -- A request that is already in the queue keeps its place through a longer wait than a new one would take on.
    local queued = wait <= op.maxSleep or (placeOf(gate, op.id) ~= nil and cause == 'rate' and wait <= 2000)
    if queued then
      enqueue(gate, op.id, wait, cause == 'concurrency')
    else
      dequeue(gate, op.id)
    end
    return withLimits({ cause = cause, wait = wait, queued = queued, hint = gate.hint }, gate, op)
  end

  if isDomainFull(domain, op) then
    -- It keeps its place for the host, so that it does not lose the domain's slot when that comes.
    enqueue(gate, op.id, POLL, false)
    enqueue(domain, op.id, POLL, true)
    return withLimits({ cause = 'concurrency', wait = POLL, queued = true }, gate, op)
  end

  dequeue(gate, op.id)
  admit(gate, op)
  if domain then domain.permits[op.id] = now + LEASE end
  leaveDomainLine(domain, op)
  if probeAt then startProbe(host, op) end
  wakeWaiters(gate, op)
  return withLimits({
    admitted = now, inFlight = size(gate.permits), probe = probeAt ~= nil,
    forRun = isTripped(host.breakers[op.scopes.pages]), exit = exit and useExit(exit),
    unreported = gate.unreported or 0, nextIn = (gate.nextAt or now) - now, answeredAgo = host.answeredAt and now - host.answeredAt,
  }, gate, op)
end

function ops.release(op, gate, host)
  local domain = domainOf(op)
  gate.permits[op.id] = nil
  dequeue(gate, op.id)
  if domain then domain.permits[op.id] = nil end
  leaveDomainLine(domain, op)
  local sample, incident = countAnswer(gate, op)
  if op.sent then countQuota(gate, op) end
  pauseForQuota(gate)
  if op.host == 'healthy' then host.answeredAt = now end
  recordHostVerdict(host, incident and 'failure' or op.host, op)
  recordVerdict(host, op.scopes.pages, op.runVerdict, op)
  if op.runVerdictFollows then host.parsing[op.id] = { scope = op.scopes.pages, ends = now + LEASE } end
  if op.exit then recordExitVerdict(loadExit(op), op.exitVerdict, op) end
  wakeWaiters(gate, op)
  return { pausedFor = (gate.pausedUntil or 0) - now, paceInput = sample and { sample = sample, isIncident = incident, pace = gate.pace } }
end

function ops.reportRun(op, gate, host)
  host.parsing[op.id] = nil
  recordVerdict(host, op.scopes.pages, op.runVerdict, op)
  wakeWaiters(gate, op)
  return {}
end

function ops.blameExit(op)
  recordExitVerdict(loadExit(op), 'blamed', op)
  return {}
end

-- This also registers a permit from an earlier epoch.
function ops.renew(op, gate)
  local domain = domainOf(op)
  gate.permits[op.id] = now + LEASE
  if domain then domain.permits[op.id] = now + LEASE end
  return {}
end

function ops.setPace(op, gate)
  gate.pace, gate.rate, gate.concurrency, gate.burst, gate.changed = op.pace, op.rate, op.concurrency, op.burst, true
  if op.pause then pause(gate, op.pause) end
  return { pausedFor = (gate.pausedUntil or 0) - now }
end

function ops.abandon(op, _, host)
  local breaker = host.breakers[op.scope]
  if isTripped(breaker) then breaker.abandonedAt, host.changed = breaker.abandonedAt or now, true end
  return {}
end

function ops.resetBreakers(op, _, host)
  for _, scope in ipairs(scopesOf(op)) do
    host.changed = host.changed or isTripped(host.breakers[scope])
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
  local isLoaded = gate and host and (not op.domain or load(op.domain))
  replies[i] = isLoaded and ops[op.op](op, gate, host) or { needsState = true }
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
