import { isIP } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Failure, type Log, Outage } from '@steadfetch/core';
import { resolves } from '@steadfetch/transport';
import { LRUCache } from 'lru-cache';

/** A host that answered the fleet this recently was "just working". */
const RECENT_MS = 120_000;
/** This many such hosts out of reach at once, with no answer from any other, is no coincidence. */
const TOO_MANY_HOSTS = 3;
const LONGEST_REST_MS = 15_000;

/** Tells this worker's own faults from its targets', so that one sick worker opens no breaker and uses up no attempt. */
export class SelfCheck {
  /** The last name that led to an answer here. */
  resolved: string | null = null;
  /** Told how long the worker should take no jobs. */
  onSick: (restMs: number) => void = () => {};
  readonly #outOfReach = new Set<string>();
  readonly #outage: Outage;
  readonly #lookups = new LRUCache<string, boolean>({ max: 16, ttl: 1000, fetchMethod: (name) => resolves(name) });
  #restMs = 0;
  #restsUntil = 0;

  constructor(
    log: Log,
    private readonly fleetResolved: () => string[],
  ) {
    this.#outage = new Outage("this worker's network", log);
  }

  answered(url: URL, direct: boolean): void {
    if (direct && url.hostname[0] !== '[' && !isIP(url.hostname)) this.resolved = url.hostname;
    if (this.#outOfReach.size > 0) this.#outOfReach.clear();
    this.#restMs = 0;
    this.#outage.worked();
  }

  async isOwn(failure: Failure, url: URL, answeredAgoMs: number | undefined): Promise<boolean> {
    const own = await this.#diagnose(failure, url, (answeredAgoMs ?? Infinity) < RECENT_MS);
    if (own) this.#rest(failure);
    return own;
  }

  async #diagnose({ kind }: Failure, url: URL, justWorked: boolean): Promise<boolean> {
    if (kind === 'local') return true;
    if (kind === 'dns') {
      const others = [this.resolved, ...this.fleetResolved()].filter((name) => name !== null && name !== url.hostname);
      const found = await Promise.all(others.map((name) => this.#lookups.fetch(name as string)));
      return others.length > 0 ? !found.includes(true) : justWorked;
    }
    // A refusal is an answer from the other side, so only silence and a missing route count.
    if (kind !== 'unreachable' || !justWorked) return false;
    this.#outOfReach.add(url.host);
    await sleep(250); // for the other requests that were cut off at the same moment
    return this.#outOfReach.size >= TOO_MANY_HOSTS;
  }

  #rest({ message }: Failure): void {
    this.#outage.failed(message);
    if (performance.now() < this.#restsUntil) return;
    this.#restMs = Math.min(LONGEST_REST_MS, this.#restMs * 2 || 500);
    this.#restsUntil = performance.now() + this.#restMs;
    this.onSick(this.#restMs);
  }
}
