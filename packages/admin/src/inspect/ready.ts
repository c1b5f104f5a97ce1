import { pausedBy, registrableDomain, routeNameOf, rulesOf, sharedPatternOf } from '@steadfetch/config';
import { type SavedState, trippedBreakers } from '@steadfetch/gate';
import { domainConcurrencyOf, limitsOf, stricter, windowSize } from '@steadfetch/policy';
import { demandOf, type Store } from '@steadfetch/store';

/** The fleet's requests in flight, plus those that hosts' limits would allow now. */
export async function readyUrls(store: Store): Promise<number> {
  const [{ policy, holds, runs }, lanes] = await Promise.all([store.fleet.controls(-1), demandOf(store.db)]);
  const held = (kind: string): string[] => holds.filter((hold) => hold.kind === kind).map((hold) => hold.name);
  const [isHeld, heldRoutes] = [pausedBy(held('host')), held('route')];
  const byId = new Map(runs.map((run) => [run.id, { ...run, rules: rulesOf(policy, run) }]));
  const gates = new Map<string, { urls: number; limit: number; weight: number; domain: string; domainLimit: number }>();
  const now = Date.now();

  for (const lane of lanes) {
    const run = byId.get(lane.run);
    if (!run) continue;
    const { settings } = run.rules.for(lane.host);
    const learnt: SavedState = lane.memory ?? {};
    const breaker = trippedBreakers(learnt, [lane.run]).find(({ abandonedAt }) => !abandonedAt);
    const paused =
      settings.paused || isHeld(lane.host) || heldRoutes.includes(routeNameOf(undefined, settings, false, run.options));
    const waiting = paused || lane.waiting || Math.max(learnt.pausedUntil ?? 0, breaker?.probeAt ?? 0) > now;
    const limits = stricter(limitsOf(settings), {
      concurrency: lane.probing || breaker ? 1 : (learnt.concurrency ?? Infinity),
      rate: learnt.rate ?? null,
    });
    // Hosts that share their limits count once, however many the sample left out.
    const gate = gates.get(lane.gate) ?? {
      urls: 0,
      limit: Infinity,
      weight: sharedPatternOf(lane.gate) ? 1 : lane.weight,
      domain: registrableDomain(lane.host) ?? lane.gate,
      domainLimit: domainConcurrencyOf(settings),
    };
    gate.urls += waiting ? lane.taken : lane.available;
    gate.limit = Math.min(gate.limit, windowSize(limits, null));
    gates.set(lane.gate, gate);
  }
  const domains = new Map<string, number>();
  for (const { urls, limit, weight, domain, domainLimit } of gates.values()) {
    const [ready, earlier] = [Math.min(urls, limit) * weight, domains.get(domain)];
    // A domain's only host in the sample stands for hosts of other domains too, so the domain's limit does not bound it.
    domains.set(domain, earlier === undefined ? ready : Math.min(earlier + ready, domainLimit));
  }
  return Math.round([...domains.values()].reduce((sum, ready) => sum + ready, 0));
}
