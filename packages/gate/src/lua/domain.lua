-- The limit on requests in flight to all the hosts of one registrable domain. Its permits and its queue are kept in the
-- state that has the domain's name, so a host with no subdomains needs no other key for them.

-- Returns nil for a request that has no domain, such as one to an address.
local function domainOf(op)
  if not op.domain then return nil end
  local state = load(op.domain)
  state.domain = state.domain or { permits = {}, line = {} }
  return state.domain
end

local function isDomainFull(domain, op)
  return domain ~= nil and size(domain.permits) + countAhead(domain, op.id) >= op.domainConcurrency
end

-- Takes a request out of the domain's queue, and wakes those that have a slot now.
local function leaveDomainLine(domain, op)
  if not domain then return end
  dequeue(domain, op.id)
  wakeFirst(domain, op.domainConcurrency - size(domain.permits))
end
