import type { Settings } from '@steadfetch/core';
import { adjustPace, type Fault, type Limits, type Pace, pauseFloorSeconds } from '@steadfetch/policy';
import { Channel, type ChannelOptions } from './channel.ts';
import type { AskOp, Grant, Op, Quota, Refusal, Released, ReleaseOp, Terms } from './protocol.ts';
import { Turns } from './turns.ts';

export interface Ask {
  host: string;
  gate: string;
  run: number;
  /** How long the host has had this run's URLs. */
  ageMs: number;
  settings: Settings;
  limits: Limits;
  exit: { id: string; key: string | null };
  /** It may be an open breaker's probe. */
  probe?: boolean;
}

/** The right to send one request now. It is a lease, renewed until it is released. */
export interface Permit extends Grant {
  ask: Ask;
  terms: Terms;
  grantedAt: number;
}

/** How a request ended. */
export interface Report extends Pick<Fault, 'host' | 'exit' | 'layer' | 'hint'> {
  error: string | null;
  /** The verdict on the run's own breaker, if it is known already. Otherwise `reportRun` gives it. */
  run?: 'healthy' | 'failure' | null;
  quota?: Quota;
  /** Set where the host answered. */
  status?: number;
  latencyMs?: number;
  /** The pause that was drawn, if it asks for one. */
  waitMs: number;
  /** How often the same URL was refused before. */
  refusals: number;
}

/** A wait up to this long is spent in place; a longer one is the caller's to arrange. */
export const PATIENCE_MS = 350;
/** The same for a free slot, whose wait has no known end. */
const SLOT_PATIENCE_MS = 2000;
const RENEW_MS = 2000;
/** A permit that took this long to come was perhaps given before this process was frozen. */
const STALE_MS = 1000;
/** However long a hint is, the host is asked again after a day, unless `max_hint_seconds` is longer. */
const DAY_SECONDS = 86_400;

/** These faults of an exit mean that the request never reached the host. */
const NOT_FORWARDED: Report['exit'][] = ['down', 'stopped', 'limited'];

/** Cuts an error short, and replaces lone surrogates, which Lua's JSON parser refuses. */
const errorText = (error?: string | null): string | undefined =>
  error ? Buffer.from(error.slice(0, 500)).toString() : undefined;

/** Undefined for a quota that has reset already, or whose numbers make no sense. */
function usableQuota(quota: Quota | undefined, longestMs: number): Quota | undefined {
  if (!quota || !(quota.remaining >= 0 && quota.resetMs > 0)) return undefined;
  return { remaining: Math.min(Math.floor(quota.remaining), 2 ** 31), resetMs: Math.min(quota.resetMs, longestMs) };
}

/** Asks before each request, on behalf of one worker. The answer holds for the whole fleet. */
export class Gate {
  readonly channel: Channel;
  readonly #held = new Set<Permit>();
  readonly #runReported = new WeakSet<Permit>();
  readonly #turns = new Turns();
  readonly #sleepers = new Map<string, () => void>();
  readonly #renewing = setInterval(() => this.#renew(), RENEW_MS);
  readonly #unsubscribe: () => void;
  readonly #worker: string;
  #asked = 0;

  constructor(options: Omit<ChannelOptions, 'inFlight'>) {
    this.#worker = options.worker;
    this.channel = new Channel({ ...options, inFlight: () => this.#renewals(0) });
    this.#unsubscribe = options.link.subscribe(`steadfetch:wake:${options.worker}`, (id) => this.#sleepers.get(id)?.());
  }

  get inFlight(): number {
    return this.#held.size;
  }

  async acquire(ask: Ask): Promise<Permit | Refusal> {
    const { concurrency, rate } = ask.limits;
    const busy: Refusal = { cause: 'concurrency', wait: 0, concurrency, rate: rate ?? undefined };
    if (!(await this.#turns.take(ask.gate, concurrency, SLOT_PATIENCE_MS))) return busy;
    let answer: Permit | Refusal = busy;
    try {
      answer = (await this.#negotiate(ask)) ?? busy;
      return answer;
    } finally {
      if (answer.cause) this.#turns.give(ask.gate);
    }
  }

  /**
   * Ends a permit, with what became of its request if one was sent. A second call adds a verdict that came later.
   * Resolves to the milliseconds for which the host is now paused, once a pause or an opening is safe from a wipe.
   */
  async release(permit: Permit, report?: Report): Promise<number> {
    const { settings } = permit.ask;
    const longest = Math.max(DAY_SECONDS, settings.max_hint_seconds + 1) * 1000;
    const op: ReleaseOp = {
      op: 'release',
      terms: permit.terms,
      admitted: permit.admitted,
      probe: permit.probe,
      cooldown: settings.breaker.cooldown_seconds * 1000,
      host: report?.host ?? undefined,
      runVerdict: report?.run ?? undefined,
      runVerdictFollows:
        (permit.forRun && report?.status !== undefined && !report.run && (report.host ?? 'healthy') === 'healthy') ||
        undefined,
      sent: report && !NOT_FORWARDED.includes(report.exit),
      quota: usableQuota(report?.quota, longest),
      unreported: permit.unreported,
      exitVerdict: report?.exit ?? undefined,
      latency: report?.latencyMs,
      pause: report && Math.min(report.waitMs, longest),
      hint: report?.hint?.seconds,
      error: errorText(report?.error),
      layer: report?.layer ?? undefined,
    };
    const releasing = this.channel.send<Released>(op, true);
    if (this.#held.delete(permit)) this.#turns.give(permit.ask.gate);
    const released = (await releasing) as Released;
    return released.sample && report ? this.#learn(permit, report, released) : released.pausedFor;
  }

  /**
   * Gives the verdict on the run's own breaker, which is known only once the page has been parsed. A probe of that
   * breaker counts as under way until this call, or for one lease. So call it even if `run` is null, which is free otherwise.
   */
  async reportRun(
    permit: Permit,
    { run, error, layer }: Partial<Pick<Report, 'run' | 'error' | 'layer'>>,
  ): Promise<void> {
    if (this.#runReported.has(permit) || (!run && !permit.forRun)) return;
    this.#runReported.add(permit);
    const op: Op = {
      op: 'reportRun',
      terms: permit.terms,
      probe: permit.forRun,
      cooldown: permit.ask.settings.breaker.cooldown_seconds * 1000,
      runVerdict: run ?? undefined,
      error: errorText(error),
      layer: layer ?? undefined,
    };
    await this.channel.send(op, true);
  }

  /** Rests an exit that failed where another then got an answer, unless it has answered since. */
  async blame(permit: Permit, exit: { id: string; key: string | null }, error: string): Promise<void> {
    if (exit.key === null) return;
    const terms = { ...permit.terms, id: '', exit: exit.key, exitId: exit.id };
    await this.channel.send({ op: 'release', terms, admitted: permit.admitted, exitVerdict: 'blamed', error });
  }

  /** Notes that an open breaker was given up on, so that it starts afresh for URLs that come later. */
  async abandon(host: string, scope: string): Promise<void> {
    await this.channel.send({ op: 'abandon', terms: { name: host, gate: host }, scope }, true);
  }

  close(): void {
    clearInterval(this.#renewing);
    this.#unsubscribe();
  }

  /** Null if no slot came free in time. */
  async #negotiate(ask: Ask, mayBeStale = true): Promise<Permit | Refusal | null> {
    const terms: Terms = {
      id: `${this.#worker}-${this.#asked++}`,
      name: ask.host,
      gate: ask.gate,
      run: String(ask.run),
      concurrency: ask.limits.concurrency,
      rate: ask.limits.rate ?? undefined,
      failures: ask.settings.breaker.failures,
      exit: ask.exit.key ?? undefined,
      exitId: ask.exit.key ? ask.exit.id : undefined,
    };
    const began = performance.now();
    try {
      for (let askedAt = began; askedAt - began < SLOT_PATIENCE_MS; askedAt = performance.now()) {
        // The call may come before the reply that says to wait for it.
        let called = false;
        this.#sleepers.set(terms.id, () => (called = true));
        const op: AskOp = {
          op: 'ask',
          terms,
          age: ask.ageMs + askedAt - began,
          patience: PATIENCE_MS,
          giveUp: ask.settings.breaker.give_up_seconds * 1000,
          probe: ask.probe,
        };
        const reply = await this.channel.send<Grant | Refusal>(op);
        if ('closed' in reply) await this.#sleep(terms.id, 50);
        else if (!reply.cause) {
          const permit = reply as Permit;
          permit.ask = ask;
          permit.terms = terms;
          permit.grantedAt = performance.now();
          if (mayBeStale && permit.grantedAt - askedAt > STALE_MS) {
            await this.release(permit);
            return await this.#negotiate(ask, false);
          }
          this.#held.add(permit);
          return permit;
        } else if (!('stays' in reply && reply.stays)) return reply;
        else if (!called) await this.#sleep(terms.id, reply.wait);
      }
    } finally {
      this.#sleepers.delete(terms.id);
    }
    await this.channel.send({ op: 'release', terms, admitted: 0 });
    return null;
  }

  #sleep(id: string, ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.ceil(ms));
      this.#sleepers.set(id, () => resolve(clearTimeout(timer)));
    });
  }

  async #learn({ ask, inFlight }: Permit, report: Report, released: Released): Promise<number> {
    const { settings, limits } = ask;
    const incident = released.incident
      ? {
          hintSeconds: report.hint?.seconds ?? null,
          unavailable: report.status === 503,
          pauseSeconds: report.waitMs / 1000,
          inFlight,
          refusals: report.refusals,
        }
      : null;
    const before: Pace | null = released.pace ? JSON.parse(released.pace) : null;
    const pace = adjustPace(before, {
      ...(released.sample as Required<Released>['sample']),
      ceiling: limits,
      incident,
    });
    const backoff = { baseSeconds: settings.base_backoff_seconds, maxSeconds: settings.max_backoff_seconds };
    const op: Op = {
      op: 'tune',
      terms: { name: ask.host, gate: ask.gate },
      pace: pace ? JSON.stringify(pace) : undefined,
      rate: pace?.rate ?? undefined,
      concurrency: pace?.concurrency ?? undefined,
      escorts: pace?.escorts || undefined,
      floor: incident ? pauseFloorSeconds(pace, backoff) * 1000 : undefined,
    };
    return ((await this.channel.send<Released>(op, true)) as Released).pausedFor;
  }

  #renewals(olderThanMs: number): Op[] {
    const before = performance.now() - olderThanMs;
    const due = [...this.#held].filter((permit) => permit.grantedAt <= before);
    return due.map(({ terms }) => ({ op: 'renew', terms }));
  }

  #renew(): void {
    // A renewal that fails has been logged as the outage that it is.
    for (const op of this.#renewals(RENEW_MS / 2)) this.channel.send(op).catch(() => {});
  }
}
