import { scopesOf } from './breakers.ts';
import { type CLOSED, type ClientOptions, ScriptClient } from './client.ts';
import { setPaceOp } from './pace.ts';
import { type Ask, type Permit, type PermitReport, type RunReport, releaseOp, runVerdictOf } from './permit.ts';
import type { Grant, Op, Refusal, Released, Terms } from './protocol.ts';
import { KeyedSemaphore } from './semaphore.ts';

/** `acquire` sleeps through a wait up to this long. It refuses a longer one, so that the caller can free its job's slot. */
export const MAX_SLEEP_MS = 350;
/** How long `acquire` waits for another request to end, which has no known time. */
const SLOT_TIMEOUT_MS = 2000;
const RENEW_MS = 2000;
/** A permit that took this long to arrive may have been granted before this process was frozen, and have lapsed since. */
const STALE_MS = 1000;
const DURABLE = { durable: true };

const exitIdOf = ({ id, routeDigest = '' }: Ask['exit']): string => `${id}@${routeDigest}`;

/** One worker's side of the gate, which grants or refuses each request under limits that hold for the whole fleet. */
export class Gate {
  readonly client: ScriptClient;
  readonly #held = new Set<Permit>();
  readonly #runVerdicts = new WeakMap<Permit, 'awaited' | 'given'>();
  /** No more of this worker's requests ask Redis at once than a gate could admit, which spares the rest a round trip. */
  readonly #askers = new KeyedSemaphore();
  /** Redis publishes a waiter's id when a slot comes free for it. */
  readonly #waiters = new Map<string, () => void>();
  readonly #renewing = setInterval(() => this.#renew(), RENEW_MS);
  readonly #unsubscribe: () => void;
  #asked = 0;

  constructor(private readonly options: ClientOptions) {
    this.client = new ScriptClient(options, () => this.#renewals(0));
    this.#unsubscribe = options.redis.subscribe(`steadfetch:wake:${options.worker}`, (id) => this.#waiters.get(id)?.());
  }

  async acquire(ask: Ask): Promise<Permit | Refusal> {
    const { concurrency, rate } = ask.limits;
    let answer: Permit | Refusal = { cause: 'concurrency', wait: 0, concurrency, rate: rate ?? undefined };
    if (!(await this.#askers.acquire(ask.gate, concurrency, SLOT_TIMEOUT_MS))) return answer;
    try {
      answer = (await this.#askRedis(ask)) ?? answer;
      return answer;
    } finally {
      if (answer.cause) this.#askers.release(ask.gate);
    }
  }

  /**
   * Ends a permit, with a report if its request was sent. A second call does nothing.
   * Resolves to the milliseconds for which the host is now paused, once any new pause or open breaker is in Postgres.
   */
  async release(permit: Permit, report?: PermitReport): Promise<number> {
    if (!this.#held.delete(permit)) return 0;
    if (report?.run === 'later') this.#runVerdicts.set(permit, 'awaited');
    // The op is queued before the next asker is woken, so that Redis has freed the slot by the time that it asks.
    const releasing = this.client.send<Released>(releaseOp(permit, report), DURABLE);
    this.#askers.release(permit.ask.gate);
    const { pausedFor, paceInput } = await releasing;
    if (!report || !paceInput) return pausedFor;
    return (await this.client.send<Released>(setPaceOp(permit, report, paceInput), DURABLE)).pausedFor;
  }

  /**
   * Gives the verdict on the run's own breaker, once the page has been parsed. A second call does nothing. Where `release`
   * said `later`, that breaker counts the request as under way until this call, even with no verdict, or for one lease.
   */
  async reportRun(permit: Permit, report: RunReport): Promise<void> {
    const state = this.#runVerdicts.get(permit);
    if (state === 'given' || (!state && !report.run)) return;
    this.#runVerdicts.set(permit, 'given');
    const { terms, forRun } = permit;
    await this.client.send({ op: 'reportRun', terms, probe: forRun, ...runVerdictOf(permit, report) }, DURABLE);
  }

  /** Rests an exit that failed where the permit's exit then got an answer, unless it has answered since. */
  async blame({ terms, admitted }: Permit, exit: Ask['exit'], error: string): Promise<void> {
    if (exit.key !== null)
      await this.client.send({
        op: 'blameExit',
        terms: { ...terms, exit: exit.key, exitId: exitIdOf(exit) },
        admitted,
        error,
      });
  }

  /** Notes that an open breaker was given up on, so that URLs which come later start with a closed one. */
  async abandon(host: string, scope: string): Promise<void> {
    await this.client.send({ op: 'abandon', terms: { name: host, gate: host }, scope }, DURABLE);
  }

  close(): void {
    clearInterval(this.#renewing);
    this.#unsubscribe();
  }

  /** Asks again for as long as Redis keeps the request in its queue. Resolves to null if no slot came free in time. */
  async #askRedis(ask: Ask, mayBeStale = true): Promise<Permit | Refusal | null> {
    const { breaker } = ask.settings;
    const terms: Terms = {
      id: `${this.options.worker}-${this.#asked++}`,
      name: ask.host,
      gate: ask.gate,
      domain: ask.domain?.name,
      domainConcurrency: ask.domain?.concurrency,
      scopes: scopesOf(ask.run),
      single: ask.single,
      concurrency: ask.limits.concurrency,
      rate: ask.limits.rate ?? undefined,
      failures: breaker.failures,
      exit: ask.exit.key ?? undefined,
      exitId: ask.exit.key ? exitIdOf(ask.exit) : undefined,
    };
    const giveUp = breaker.give_up_seconds * 1000;
    const began = performance.now();
    try {
      for (let askedAt = began; askedAt - began < SLOT_TIMEOUT_MS; askedAt = performance.now()) {
        // The wake-up message has a connection of its own, so it may arrive before the reply that says to wait for it.
        let woken = false;
        this.#waiters.set(terms.id, () => (woken = true));
        const age = ask.ageMs + askedAt - began;
        const op: Op = { op: 'acquire', terms, age, maxSleep: MAX_SLEEP_MS, giveUp, probe: ask.probe };
        const reply = await this.client.send<Grant | Refusal | typeof CLOSED>(op);
        if ('closed' in reply) await this.#sleep(terms.id, 50);
        else if (!reply.cause) {
          const permit = Object.assign(reply, { ask, terms, grantedAt: performance.now() });
          if (mayBeStale && permit.grantedAt - askedAt > STALE_MS) {
            await this.client.send(releaseOp(permit));
            return await this.#askRedis(ask, false);
          }
          this.#held.add(permit);
          return permit;
        } else if (!('queued' in reply && reply.queued)) return reply;
        else if (!woken) await this.#sleep(terms.id, reply.wait);
      }
    } finally {
      this.#waiters.delete(terms.id);
    }
    // A release also takes a request out of the queue.
    await this.client.send({ op: 'release', terms, admitted: 0 });
    return null;
  }

  #sleep(id: string, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.ceil(ms));
      this.#waiters.set(id, () => resolve(clearTimeout(timer)));
    });
  }

  #renewals(olderThanMs: number): Op[] {
    const before = performance.now() - olderThanMs;
    return [...this.#held].filter(({ grantedAt }) => grantedAt <= before).map(({ terms }) => ({ op: 'renew', terms }));
  }

  #renew(): void {
    // The client has logged the outage that makes a renewal fail.
    for (const op of this.#renewals(RENEW_MS / 2)) this.client.send(op).catch(() => {});
  }
}
