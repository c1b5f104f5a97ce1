-- The quota that a host announces in its answers: how many requests remain, and when it resets.
-- gate.quota is { remaining, resetAt, reportedAt }. Requests in flight are not yet taken off `remaining`.

-- Hosts give a reset in whole seconds, so two times that are this close mean the same reset.
local RESET_ROUNDING = 1000

-- Answers arrive out of order, so until the reset the lowest count holds.
local function applyReportedQuota(gate, op)
  -- A request that overlapped this one, and ended with no word on the quota, may have been counted after it.
  local remaining = op.quota.remaining - math.max(0, (gate.unreported or 0) - op.unreported)
  local resetAt, quota = now + op.quota.resetMs, gate.quota
  if not quota or quota.resetAt <= now then
    gate.quota, gate.changed = { remaining = remaining, resetAt = resetAt, reportedAt = now }, gate.changed or not quota
  elseif remaining < quota.remaining then
    if resetAt > quota.resetAt or resetAt < quota.resetAt - RESET_ROUNDING then quota.resetAt = resetAt end
    quota.remaining, quota.reportedAt = remaining, now
  elseif op.admitted > quota.reportedAt then
    -- This request was sent after the lowest count was reported, so that count does not include it.
    quota.remaining = quota.remaining - 1
  end
end

local function countQuota(gate, op)
  if op.quota then return applyReportedQuota(gate, op) end
  countUnreported(gate)
  local quota = gate.quota
  if quota and op.host == 'healthy' and op.admitted > quota.resetAt then
    -- The host may have dropped its quota, so each such answer allows one more request at once.
    quota.remaining = math.max(quota.remaining, 1) + 1
    if quota.remaining >= op.concurrency then gate.quota, gate.changed = nil, true end
  end
end

-- A quota that is used up becomes a pause until its reset.
local function pauseForQuota(gate)
  local quota = gate.quota
  if not quota or quota.remaining > 0 or quota.resetAt <= math.max(now, gate.pausedUntil or 0) then return end
  gate.pausedUntil, gate.hint, gate.changed = quota.resetAt, math.ceil((quota.resetAt - now) / 1000), true
  gate.waitedForQuota = true
end

-- How many requests may be in flight. After a reset only what was left over is certain, or else one request.
local function quotaSlots(gate)
  return gate.quota and math.max(gate.quota.remaining, 1) or math.huge
end
