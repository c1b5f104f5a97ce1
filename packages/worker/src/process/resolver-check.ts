import type { Failure } from '@steadfetch/core';

/** The part of the transport's look-ups that is used. */
export interface Lookups {
  recent: string[];
  successes: number;
  anyResolves(names: string[]): Promise<boolean>;
}

/** Whose fault a failed look-up is. */
export type Blame =
  | 'host'
  /** Names that resolved a moment ago, here or on another worker, no longer resolve here. */
  | 'worker'
  /** No other name is known to resolve, so it may be either's. */
  | 'unknown';

/** A look-up that began during an outage may fail this long after its end. */
const AFTERMATH_MS = 10_000;
/** While the resolver is down, it is probed no more often than this. */
const PROBE_PAUSE_MS = 500;
const MOST_PROBED = 5;

/** Tells a fault of the resolver from one of a host's name, by whether other names resolve. */
export class ResolverCheck {
  #outage: { since: number; lastFailure: number; successes: number } | null = null;
  #aftermathEnd = -Infinity;
  #probe: { names: string; works: Promise<boolean>; staleAt: number } | null = null;

  constructor(
    private readonly lookups: Lookups,
    private readonly fleetResolved: () => string[],
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** For a `dns` or `resolver` failure. After `giveUpMs` with no name resolving, the hosts are blamed after all. */
  async blame({ kind }: Failure, hostname: string, justWorked: boolean, giveUpMs: number): Promise<Blame> {
    const known = new Set([...this.lookups.recent, ...this.fleetResolved()]);
    const others = [...known].filter((name) => name !== hostname).slice(0, MOST_PROBED);
    // Some resolvers say "no such name" when they are cut off, but that is believed unless there is a reason not to.
    if (others.length === 0 && kind === 'dns' && !justWorked) return 'host';
    const works = others.length > 0 && (await this.#anyResolves(others));
    const now = this.now();
    if (works) {
      this.#endOutage(now);
      return kind === 'resolver' && now < this.#aftermathEnd ? 'unknown' : 'host';
    }
    const { successes } = this.lookups;
    const last = this.#outage;
    // If a name has resolved since the last failure, this is a new outage, which gets its own time.
    const goesOn = last?.successes === successes && now - last.lastFailure <= Math.max(giveUpMs, 60_000);
    this.#outage = { since: goesOn ? last.since : now, lastFailure: now, successes };
    if (now - this.#outage.since >= giveUpMs) return 'host';
    return others.length > 0 ? 'worker' : 'unknown';
  }

  #endOutage(now: number): void {
    if (!this.#outage) return;
    const { since, lastFailure } = this.#outage;
    this.#aftermathEnd = Math.min(lastFailure + AFTERMATH_MS, now + (lastFailure - since));
    this.#outage = null;
  }

  /** Failures that come together share one probe. A good result is not kept, since the next failure may begin an outage. */
  #anyResolves(others: string[]): Promise<boolean> {
    const names = others.join();
    if (this.#probe?.names === names && this.now() < this.#probe.staleAt) return this.#probe.works;
    const probe = { names, works: this.lookups.anyResolves(others), staleAt: Infinity };
    probe.works.then((works) => {
      probe.staleAt = works ? -Infinity : this.now() + PROBE_PAUSE_MS;
    });
    this.#probe = probe;
    return probe.works;
  }
}
