local ops = {}

function ops.ask(op, gate, host)
  local exit = op.exit and loadExit(op)
  local reply, most, probeAt
  -- A permit is idempotent by its id, because a call whose reply was lost is sent again.
  if not gate.permits[op.id] then
    reply, most, probeAt = checkBreakers(host, gate, op)
    reply = reply or (exit and checkExit(exit))
    if reply then
      leaveLine(gate, op.id)
      callWaiters(gate, op)
      return describe(reply, gate, op)
    end

    pauseForQuota(gate)
    local cause, wait = checkLimits(gate, op, most, probeAt)
    if cause then
      local place = placeOf(gate, op.id)
      -- One who has a place in the line keeps it a little longer than a newcomer would wait.
      local stays = wait <= op.patience or (place ~= nil and cause == 'rate' and wait <= 2000)
      if stays then
        gate.line[place or #gate.line + 1] =
          { id = op.id, worker = input.worker, ends = now + wait + POLL, listening = cause == 'concurrency' }
      else
        leaveLine(gate, op.id)
      end
      return describe({ cause = cause, wait = wait, stays = stays, hint = gate.hint }, gate, op)
    end

    leaveLine(gate, op.id)
    admit(gate, op)
    if probeAt then startProbe(host, op) end
    callWaiters(gate, op)
  end

  local probe = false
  for _, breaker in pairs(host.breakers) do probe = probe or breaker.prober == op.id end
  return describe({
    admitted = now, inFlight = size(gate.permits), probe = probe,
    forRun = (host.breakers[op.run] or {}).prober == op.id, exit = exit and useExit(exit),
    unreported = gate.unreported or 0, nextIn = (gate.nextAt or now) - now, answeredAgo = host.answeredAt and now - host.answeredAt,
  }, gate, op)
end

function ops.release(op, gate, host)
  gate.permits[op.id] = nil
  leaveLine(gate, op.id)
  local sample, incident = countAnswer(gate, op)
  if op.sent then countQuota(gate, op) end
  pauseForQuota(gate)
  if op.host == 'healthy' then host.answeredAt = now end
  judge(host, 'host', incident and 'failure' or op.host, op)
  judge(host, op.run, op.runVerdict, op)
  setVerdictDue(host, op, op.runVerdictFollows and now + LEASE or nil)
  if op.exit then judgeExit(loadExit(op), op.exitVerdict, op) end
  callWaiters(gate, op)
  return { sample = sample, incident = incident, pace = sample and gate.pace, pausedFor = (gate.pausedUntil or 0) - now }
end

function ops.reportRun(op, gate, host)
  setVerdictDue(host, op, nil)
  judge(host, op.run, op.runVerdict, op)
  callWaiters(gate, op)
  return {}
end

-- Also registers a request that is in flight from an earlier epoch.
function ops.renew(op, gate)
  gate.permits[op.id] = now + LEASE
  return {}
end

function ops.tune(op, gate)
  gate.pace, gate.rate, gate.concurrency, gate.escorts, gate.changed = op.pace, op.rate, op.concurrency, op.escorts, true
  if op.floor then pause(gate, op.floor) end
  return { pausedFor = (gate.pausedUntil or 0) - now }
end

function ops.abandon(op, _, host)
  local breaker = host.breakers[op.scope]
  if breaker and breaker.opened then breaker.abandoned, host.changed = breaker.abandoned or now, true end
  return {}
end

function ops.forgive(op, _, host)
  for _, scope in ipairs({ 'host', op.run }) do
    host.changed = host.changed or (host.breakers[scope] or {}).opened ~= nil
    host.breakers[scope] = nil
  end
  return {}
end

function ops.inspect(_, gate, host)
  local reply = memoryOf(gate)
  reply.breakers, reply.inFlight, reply.latency, reply.now = host.breakers, size(gate.permits), gate.latency, now
  return reply
end

local replies = {}
for i, op in ipairs(input.ops) do
  for key, value in pairs(op.terms) do op[key] = value end
  local gate, host = load(op.gate), load(op.name)
  replies[i] = gate and host and ops[op.op](op, gate, host) or { unknown = true }
end

local memories = {}
for name, state in pairs(states) do
  if state.changed then memories[name] = memoryOf(state) end
  state.changed = nil
  save(name, state)
end
for key, exit in pairs(exits) do redis.call('HSET', KEYS[2], key, cjson.encode(exit)) end
local output = cjson.encode({ replies = replies, memories = memories, now = now })
if input.batch then
  redis.call('HSET', replyKey, 'epoch', epoch, 'batch', input.batch, 'reply', output)
  redis.call('PEXPIRE', replyKey, 90000)
end
return output
