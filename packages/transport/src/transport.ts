import { randomBytes } from 'node:crypto';
import { failure, type Outcome } from '@steadfetch/core';
import { sendThroughApi } from './api-exchange.ts';
import { Connection } from './connection.ts';
import { Deadline } from './deadline.ts';
import { Dialer } from './dialer.ts';
import { refusedAddress } from './guard.ts';
import { type Plan, planOf } from './plan.ts';
import { Pool } from './pool.ts';
import { inSession, proxySecrets } from './proxy-address.ts';
import { doubtMiddleman, judgeForwarded } from './proxy-replies.ts';
import { Receiver } from './receiver.ts';
import { type Exchange, type Request, unsent } from './request.ts';
import { Exit } from './routes.ts';
import { withoutSecrets } from './secrets.ts';

type Bill = Omit<Exchange, 'outcome' | 'durationMs'>;

/** Sends single requests. It follows no redirect, keeps no cookie and decides nothing. */
export class Transport {
  readonly #pool = new Pool();
  readonly #dialer: Dialer;
  readonly #inFlight = new Map<Deadline, Request>();
  /** A signal that many requests share gets one listener. */
  readonly #watched = new WeakMap<AbortSignal, Set<Deadline>>();
  /** Requests in flight whose session has ended, so that their connections are not kept. */
  readonly #orphans = new WeakSet<Deadline>();
  #closed = false;

  /** `ca` holds PEM certificates to trust in place of Node's own. */
  constructor({ ca }: { ca?: string } = {}) {
    this.#dialer = new Dialer(ca);
  }

  /** Every failure is an outcome. It rejects only with the signal's reason, or with what `hold` throws. */
  async send(request: Request): Promise<Exchange> {
    request.signal?.throwIfAborted();
    const refused = refusedAddress(request.url, request.allowPrivate);
    if (refused) return unsent(failure('blocked_address', refused, false));
    const { api } = Exit.wayOf(request.exit);
    return api ? sendThroughApi(request, api, (call) => this.#send(call)) : this.#send(request);
  }

  async #send(request: Request): Promise<Exchange> {
    const { signal } = request;
    const started = performance.now();
    const bill: Bill = { bytesSent: 0, bytesReceived: 0, cost: 0 };
    const plan = planOf(request);
    const deadline = new Deadline(request.timeouts);
    const watchers = signal && this.#watchersOf(signal).add(deadline);
    this.#inFlight.set(deadline, request);
    if (this.#closed) deadline.stop('cancelled');
    try {
      let outcome = await this.#exchange(request, plan, deadline, bill);
      signal?.throwIfAborted();
      if (outcome.type === 'failure') {
        if (deadline.stopped === 'cancelled') outcome = failure('local', 'this process is stopping', outcome.sent);
        if (outcome.kind === 'local') this.#pool.drop();
      }
      const { bytesSent, bytesReceived } = bill;
      const cost = bill.cost + ((bytesSent + bytesReceived) / 1e9) * plan.way.costPerGb;
      return { outcome, bytesSent, bytesReceived, durationMs: performance.now() - started, cost };
    } finally {
      deadline.clear();
      watchers?.delete(deadline);
      this.#inFlight.delete(deadline);
    }
  }

  /** Closes the session's connections. */
  endSession(sessionId: string): void {
    this.#pool.drop(sessionId);
    for (const [deadline, request] of this.#inFlight) if (request.sessionId === sessionId) this.#orphans.add(deadline);
  }

  /** Closes every connection. Requests in flight end as `local` failures. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const deadline of this.#inFlight.keys()) deadline.stop('cancelled');
    this.#pool.drop();
  }

  #watchersOf(signal: AbortSignal): Set<Deadline> {
    const known = this.#watched.get(signal);
    if (known) return known;
    const watchers = new Set<Deadline>();
    this.#watched.set(signal, watchers);
    signal.addEventListener('abort', () => {
      for (const deadline of watchers) deadline.stop('cancelled');
    });
    return watchers;
  }

  async #exchange(request: Request, plan: Plan, deadline: Deadline, bill: Bill): Promise<Outcome> {
    const idle = this.#pool.take(plan.connectionKey);
    if (idle && request.repeatable && !request.fresh) {
      const outcome = await this.#ask(idle, request, plan, deadline, bill);
      const stale = outcome.type === 'failure' && outcome.kind === 'reset';
      if (!stale) return judged(outcome, plan, idle);
    } else {
      // The new connection takes this one's place, so that their number does not grow.
      idle?.close();
    }

    const { sessionId } = request;
    const proxy = plan.way.proxy && inSession(plan.way.proxy, sessionId ?? randomBytes(6).toString('hex'));
    const connection = new Connection(plan.connectionKey, sessionId, proxy);
    const failed = await this.#dialer.open(connection, plan, deadline);
    if (!failed) return judged(await this.#ask(connection, request, plan, deadline, bill), plan, connection);
    connection.tally(bill);
    connection.close();
    return withoutSecrets(failed, secretsOf(connection));
  }

  async #ask(connection: Connection, request: Request, plan: Plan, deadline: Deadline, bill: Bill): Promise<Outcome> {
    const { costPerRequest, requestsPerConnection } = plan.way;
    const receiver = new Receiver(request, plan, connection, deadline);
    try {
      return await receiver.run();
    } finally {
      connection.tally(bill);
      // A request that is sent again after a stale connection is paid for once.
      if (receiver.written) bill.cost = costPerRequest;
      const wanted = request.sessionId ? !this.#orphans.has(deadline) : connection.requests < requestsPerConnection;
      if (wanted && receiver.complete && connection.open && !this.#closed) this.#pool.put(connection);
      else connection.close();
    }
  }
}

const secretsOf = ({ proxy }: Connection): string[] => (proxy ? proxySecrets(proxy) : []);

/** Where a proxy or an API answers on the connection, tells its part from the target's. */
function judged(outcome: Outcome, plan: Plan, connection: Connection): Outcome {
  const { middleman, forwarded, way } = plan;
  if (!middleman) return outcome;
  let verdict = outcome;
  if (outcome.type === 'answer') {
    if (forwarded) verdict = judgeForwarded(middleman, outcome);
  } else if (way.api || forwarded) {
    verdict = doubtMiddleman(middleman, outcome);
  }
  return withoutSecrets(verdict, secretsOf(connection));
}
