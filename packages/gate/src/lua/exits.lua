-- The health of each exit (a proxy or a scraping API), keyed by the hash of its address. One that fails rests, for
-- twice as long each time, and then gets one trial request.
local FIRST_REST, LONGEST_REST = 1000, 60000
-- An exit that has never answered gets TRIALS requests in each TRIAL_SPAN, so that wrong credentials are seldom sent.
local TRIALS, TRIAL_SPAN = 4, 250
local FORGET_LISTING = 86400000

local exits = {}

-- Several routes may have the same exit, so it keeps when each of them last used it.
local function list(exit, name)
  exit.listings = exit.listings or {}
  if not exit.listings[name] then
    for other, seenAt in pairs(exit.listings) do
      if seenAt < now - FORGET_LISTING then exit.listings[other] = nil end
    end
  end
  exit.listings[name], exit.seenAt = now, now
end

local function loadExit(op)
  if not exits[op.exit] then
    local json = redis.call('HGET', KEYS[2], op.exit)
    exits[op.exit] = json and cjson.decode(json) or { failures = 0 }
  end
  local exit = exits[op.exit]
  list(exit, op.exitId)
  return exit
end

local function checkExit(exit)
  local refusal = { cause = 'exit', error = exit.error, down = exit.downSince and now - exit.downSince }
  if exit.stopped then
    refusal.state, refusal.wait = 'stopped', LONGEST_REST
  elseif (exit.restUntil or 0) > now then
    refusal.state, refusal.wait = exit.limited and 'limited' or 'resting', exit.restUntil - now
  elseif (exit.trialsEnd or 0) > now and exit.trials >= (exit.failures > 0 and 1 or TRIALS) then
    refusal.state, refusal.wait = 'trial', math.min(exit.trialsEnd - now, TRIAL_SPAN)
  else
    return nil
  end
  return refusal
end

-- Counts the request if it is a trial, and returns `Grant.exit`.
local function useExit(exit)
  if exit.failures > 0 or not exit.answeredAt then
    if (exit.trialsEnd or 0) <= now then exit.trials, exit.trialsEnd = 0, now + (exit.failures > 0 and 5000 or TRIAL_SPAN) end
    exit.trials = exit.trials + 1
  end
  return not exit.answeredAt and 'new' or exit.suspect and 'known' or 'proven'
end

local function recordExitVerdict(exit, verdict, op)
  -- Requests that were in flight at the last fault fail for the same cause, so they do not lengthen the rest.
  local sentSinceFault = op.admitted >= (exit.faultAt or 0)
  if verdict == 'answered' then
    exit.answeredAt, exit.suspect = now, nil
    if sentSinceFault then exit.failures, exit.downSince, exit.trialsEnd, exit.limited, exit.error = 0, nil, nil, nil, nil end
  elseif verdict == 'suspect' then
    exit.suspect = exit.suspect or (exit.answeredAt or 0) < op.admitted
  elseif verdict == 'blamed' and (exit.answeredAt or 0) > op.admitted then
    return
  elseif verdict ~= 'limited' and op.admitted < (exit.forgivenAt or 0) then
    return
  elseif verdict then
    exit.error, exit.downSince, exit.trialsEnd = op.error, exit.downSince or now, nil
    if verdict == 'stopped' then
      exit.stopped, exit.faultAt = true, now
    elseif verdict == 'limited' then
      exit.limited, exit.faultAt, exit.restUntil = true, now, math.max(exit.restUntil or 0, now + op.pause)
    elseif sentSinceFault then
      exit.faultAt, exit.restUntil = now, now + math.min(LONGEST_REST, FIRST_REST * 2 ^ math.min(exit.failures, 10))
      exit.failures, exit.suspect, exit.limited = exit.failures + 1, true, nil
    end
  end
end
