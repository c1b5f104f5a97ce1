import { setTimeout as sleep } from 'node:timers/promises';
import { BUILT_IN, type Failure, type Log, Outage } from '@steadfetch/core';
import { type Blame, type Lookups, ResolverCheck } from './resolver-check.ts';

/** A host that answered the fleet this recently was "just working". */
const RECENT_MS = 120_000;
/** This many such hosts out of reach at once, with no answer from any other, is no coincidence. */
const TOO_MANY_HOSTS = 3;
const LONGEST_REST_MS = 15_000;

/** Tells this worker's own faults from its targets', so that one sick worker opens no breaker and uses up no attempt. */
export class SelfCheck {
  /** Told how long the worker should take no jobs. */
  onSick: (restMs: number) => void = () => {};
  readonly #outOfReach = new Set<string>();
  readonly #outage: Outage;
  readonly #resolver: ResolverCheck;
  #restMs = 0;
  #restsUntil = 0;

  constructor(
    log: Log,
    private readonly lookups: Lookups,
    fleetResolved: () => string[],
  ) {
    this.#outage = new Outage("this worker's network", log);
    this.#resolver = new ResolverCheck(lookups, fleetResolved);
  }

  /** The last name that resolved here. Other workers try it when their own look-ups fail. */
  get resolved(): string | null {
    return this.lookups.recent[0] ?? null;
  }

  answered(): void {
    if (this.#outOfReach.size > 0) this.#outOfReach.clear();
    this.#restMs = 0;
    this.#outage.worked();
  }

  /** Where it is the worker's fault, the worker also takes no jobs for a while, so that healthy ones get them. */
  async blame(
    failure: Failure,
    url: URL,
    answeredAgoMs = Infinity,
    giveUpSeconds = BUILT_IN.breaker.give_up_seconds,
  ): Promise<Blame> {
    const justWorked = answeredAgoMs < RECENT_MS;
    const blame =
      failure.kind === 'dns' || failure.kind === 'resolver'
        ? await this.#resolver.blame(failure, url.hostname, justWorked, giveUpSeconds * 1000)
        : await this.#blameForConnection(failure, url, justWorked);
    if (blame === 'worker') this.#rest(failure);
    return blame;
  }

  async #blameForConnection({ kind }: Failure, url: URL, justWorked: boolean): Promise<Blame> {
    if (kind === 'local') return 'worker';
    // A refusal is an answer from the other side, so only silence and a missing route count.
    if (kind !== 'unreachable' || !justWorked) return 'host';
    this.#outOfReach.add(url.host);
    await sleep(250); // for the other requests that were cut off at the same moment
    return this.#outOfReach.size >= TOO_MANY_HOSTS ? 'worker' : 'host';
  }

  #rest({ message }: Failure): void {
    this.#outage.failed(message);
    if (performance.now() < this.#restsUntil) return;
    this.#restMs = Math.min(LONGEST_REST_MS, this.#restMs * 2 || 500);
    this.#restsUntil = performance.now() + this.#restMs;
    this.onSick(this.#restMs);
  }
}
