-- A host's circuit breakers, by scope. protocol.ts has their fields, and breakers.ts says what each scope counts.
--
--   closed ──enough failures──▶ open ──a probe is sent──▶ half_open ──it succeeds──▶ closed
--                                 ▲                           │
--                                 └──it fails, or is lost─────┘
--
-- The failures may have been broken pages on a healthy host, so the first probe (round 0) is due at once. If that
-- succeeds, `multiplier` raises the threshold. Each later probe waits for the cooldown.
local MAX_MULTIPLIER = 4

local function scopesOf(op)
  return { 'host', op.scopes.requests, op.scopes.pages }
end

local function threshold(breaker, op)
  return op.failures * (breaker.multiplier or 1)
end

local function reopen(breaker)
  breaker.state, breaker.probe = 'open', nil
end

-- Returns the breaker of a scope, after the changes of state that no verdict announces.
local function currentBreaker(host, gate, scope, op)
  local breaker = host.breakers[scope]
  if not isTripped(breaker) then return breaker end
  -- URLs that came after it was given up on start with a closed breaker. `op.age` is from another clock, hence the 50 ms.
  if breaker.abandonedAt and now - op.age > breaker.abandonedAt + 50 then
    host.breakers[scope], host.changed = nil, true
    return nil
  end
  local probe = breaker.probe
  if probe and not gate.permits[probe.id] and not host.parsing[probe.id] then reopen(breaker) end
  return breaker
end

-- Returns nil if the request may go as the probe of this open or half-open breaker.
local function refusalBy(breaker, scope, op)
  local refusal = { cause = 'breaker_open', scope = scope, round = breaker.round, error = breaker.error, layer = breaker.layer }
  if breaker.state == 'half_open' then
    refusal.wait = math.min(math.max(now - breaker.probe.sentAt, 100), 2000)
    return refusal
  end
  local wait = breaker.probeAt - now
  -- No URL gives up while a probe is due, unless the last probe has only just failed.
  local isDown = breaker.round > 0 and (wait > 0 or now - breaker.failedAt < math.min(op.age, 2000))
  local givesUp = isDown and math.min(now - breaker.openedAt, op.age) >= op.giveUp
  if op.probe and not givesUp and wait <= op.maxSleep then return nil end
  refusal.wait, refusal.down = math.max(wait, 0), isDown and now - breaker.openedAt or nil
  return refusal
end

-- A failing host gets no more requests at once than it would take to open this closed breaker.
local function slotsUnder(breaker, host, scope, op)
  if breaker.failures < 2 then return math.huge end
  local slots = math.max(1, threshold(breaker, op) - breaker.failures)
  for _, page in pairs(host.parsing) do
    if page.scope == scope then slots = slots - 1 end
  end
  return slots
end

-- Returns a refusal, or else nil, how many requests may be in flight, and when a probe is due if this is to be one.
local function checkBreakers(host, gate, op)
  local most, probeAt = math.huge, nil
  for _, scope in ipairs(scopesOf(op)) do
    local breaker = currentBreaker(host, gate, scope, op)
    if isTripped(breaker) then
      local refusal = refusalBy(breaker, scope, op)
      if refusal then return refusal end
      probeAt = math.max(probeAt or 0, breaker.probeAt)
    elseif breaker then
      most = math.min(most, slotsUnder(breaker, host, scope, op))
    end
  end
  return nil, most, probeAt
end

local function startProbe(host, op)
  for _, scope in ipairs(scopesOf(op)) do
    local breaker = host.breakers[scope]
    if isTripped(breaker) then breaker.state, breaker.probe = 'half_open', { id = op.id, sentAt = now } end
  end
end

local function recordSuccess(host, scope, op)
  local breaker = host.breakers[scope]
  if not isTripped(breaker) then
    host.breakers[scope] = nil
  elseif breaker.round == 0 and op.probe then
    local multiplier = math.min(MAX_MULTIPLIER, (breaker.multiplier or 1) * 2)
    host.breakers[scope], host.changed = { state = 'closed', failures = 0, multiplier = multiplier }, true
  elseif breaker.round == 0 or op.probe then
    -- Once a probe has failed, only another probe closes the breaker, and a late answer does not.
    host.breakers[scope], host.changed = nil, true
  end
end

local function recordFailure(host, scope, op)
  local breaker = host.breakers[scope] or { state = 'closed', failures = 0 }
  host.breakers[scope] = breaker
  breaker.error, breaker.layer = op.error, op.layer
  if not isTripped(breaker) then
    breaker.failures = breaker.failures + 1
    if breaker.failures < threshold(breaker, op) then return end
    breaker.state, breaker.openedAt, breaker.probeAt, breaker.round, host.changed = 'open', now, now, 0, true
  elseif op.probe then
    reopen(breaker)
    if breaker.round == 0 then breaker.openedAt = now end
    breaker.round, breaker.failedAt, breaker.probeAt, host.changed = breaker.round + 1, now, now + op.cooldown, true
  end
end

local function recordVerdict(host, scope, verdict, op)
  -- A host that is asked for single pages all day would otherwise keep a breaker for each that failed.
  if op.single and scope ~= 'host' then return end
  if verdict == 'healthy' then recordSuccess(host, scope, op) end
  if verdict == 'failure' then recordFailure(host, scope, op) end
end

-- A good answer counts for the host and for the run's requests. A failure counts for only one of the two.
local function recordHostVerdict(host, verdict, op)
  recordVerdict(host, 'host', verdict, op)
  if verdict ~= 'failure' then
    recordVerdict(host, op.scopes.requests, verdict == 'own_failure' and 'failure' or verdict, op)
  end
end
