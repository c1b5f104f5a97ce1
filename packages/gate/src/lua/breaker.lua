-- A host has one circuit breaker for the fleet, under the scope "host", and one for each run, under the run's id.
-- Enough failures in a row open it. They may have been broken pages on a healthy host, so the first probe (round 0)
-- is due at once. If that succeeds, `slack` raises the threshold. Each later probe waits for the cooldown.

local function threshold(breaker, op)
  return op.failures * (breaker.slack or 1)
end

-- Returns a refusal, or else nil, how many requests may be in flight, and when a probe is due if this is to be one.
local function checkBreakers(host, gate, op)
  local most, probeAt = math.huge, nil
  for _, scope in ipairs({ 'host', op.run }) do
    local breaker = host.breakers[scope]
    -- URLs that came after it was given up on start with a closed breaker. `op.age` is from another clock, hence the 50 ms.
    if breaker and breaker.abandoned and now - op.age > breaker.abandoned + 50 then
      host.breakers[scope], breaker, host.changed = nil, nil, true
    end
    if breaker and breaker.opened then
      local probing = breaker.prober and (gate.permits[breaker.prober] or host.unjudged[breaker.prober])
      local wait = probing and math.min(math.max(now - breaker.probedAt, 100), 2000) or breaker.probeAt - now
      -- No URL gives up while a probe is under way or due, unless the last probe has only just failed.
      local isDown = breaker.round > 0 and not probing and (wait > 0 or now - breaker.failedAt < math.min(op.age, 2000))
      local givesUp = isDown and math.min(now - breaker.opened, op.age) >= op.giveUp
      if probing or givesUp or not op.probe or wait > op.maxSleep then
        return {
          cause = 'breaker_open', wait = math.max(wait, 0), scope = scope, round = breaker.round,
          down = isDown and now - breaker.opened or nil, error = breaker.error, layer = breaker.layer,
        }
      end
      probeAt = math.max(probeAt or 0, breaker.probeAt)
    elseif breaker and breaker.failures >= 2 then
      -- A failing host gets no more requests at once than it would take to open the breaker.
      local needed = math.max(1, threshold(breaker, op) - breaker.failures)
      for _, page in pairs(host.unjudged) do
        if page.run == scope then needed = needed - 1 end
      end
      most = math.min(most, needed)
    end
  end
  return nil, most, probeAt
end

local function startProbe(host, op)
  for _, scope in ipairs({ 'host', op.run }) do
    local breaker = host.breakers[scope]
    if breaker and breaker.opened then breaker.prober, breaker.probedAt = op.id, now end
  end
end

local function recordVerdict(host, scope, verdict, op)
  local breaker = host.breakers[scope]
  if verdict == 'healthy' then
    -- Once a probe has failed, only another probe closes the breaker, and a late answer does not.
    if not breaker or (breaker.opened and breaker.round > 0 and not op.probe) then return end
    host.changed = host.changed or breaker.opened ~= nil
    local brokenPages = breaker.opened and breaker.round == 0 and op.probe
    host.breakers[scope] = brokenPages and { failures = 0, slack = math.min(4, (breaker.slack or 1) * 2) } or nil
  elseif verdict == 'failure' then
    breaker = breaker or { failures = 0 }
    host.breakers[scope] = breaker
    breaker.error, breaker.layer = op.error, op.layer
    if not breaker.opened then
      breaker.failures = breaker.failures + 1
      if breaker.failures < threshold(breaker, op) then return end
      breaker.opened, breaker.probeAt, breaker.round, host.changed = now, now, 0, true
    elseif op.probe then
      if breaker.round == 0 then breaker.opened = now end
      breaker.round, breaker.failedAt, breaker.probeAt, host.changed = breaker.round + 1, now, now + op.cooldown, true
    end
  end
end
