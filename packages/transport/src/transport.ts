import { randomBytes } from 'node:crypto';
import { failure, type Outcome } from '@steadfetch/core';
import { sendThroughApi } from './api-exchange.ts';
import { Connection } from './connection.ts';
import { Dialer } from './dialer.ts';
import { Names, type NamesOptions } from './dns/names.ts';
import { refusedAddress } from './guard.ts';
import { downloadIssuer } from './issuer-download.ts';
import { Negotiator } from './negotiator.ts';
import { type Plan, planOf } from './plan.ts';
import { Pool } from './pool.ts';
import { inSession, proxySecrets } from './proxy-address.ts';
import { doubtMiddleman, judgeForwarded } from './proxy-replies.ts';
import { Receiver } from './receiver.ts';
import { type Exchange, type Request, unsent } from './request.ts';
import { Exit } from './routes.ts';
import { withoutSecrets } from './secrets.ts';
import { Deadline } from './timing/deadline.ts';

type Bill = Omit<Exchange, 'outcome' | 'durationMs'>;

/** Sends single requests. It follows no redirect, keeps no cookie and decides nothing. */
export class Transport {
  readonly names: Names;
  readonly #pool = new Pool();
  readonly #negotiator = new Negotiator();
  readonly #dialer: Dialer;
  readonly #inFlight = new Map<Deadline, Request>();
  /** A signal that many requests share gets one listener. */
  readonly #watched = new WeakMap<AbortSignal, Set<Deadline>>();
  /** Requests in flight whose session has ended, so that their connections are not kept. */
  readonly #orphans = new WeakSet<Deadline>();
  #closed = false;

  /** `ca` holds PEM certificates to trust in place of Node's own. */
  constructor({ ca, dns }: { ca?: string; dns?: NamesOptions } = {}) {
    this.names = new Names({ ...dns, servers: dns?.servers ?? process.env.STEADFETCH_DNS });
    this.#dialer = new Dialer(this.names, ca);
  }

  /** Every failure is an outcome. It rejects only with the signal's reason, what `hold` throws, or `UnusableError`. */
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
    this.names.close();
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
    return this.#askAnew(request, plan, deadline, bill);
  }

  /** Sends the request on a new connection, and on a second where the first shows what the host needs. */
  async #askAnew(request: Request, plan: Plan, deadline: Deadline, bill: Bill): Promise<Outcome> {
    const { sessionId, repeatable } = request;
    const negotiator = this.#negotiator;
    const proxy = plan.way.proxy && inSession(plan.way.proxy, sessionId ?? randomBytes(6).toString('hex'));
    let offer = negotiator.offerFor(plan);
    /** The reply over HTTP/1.1, which stands if the host turns out not to speak HTTP/2 either. */
    let overHttp1: Outcome | undefined;
    let hungUpBefore = false;
    for (;;) {
      const connection = new Connection(plan.connectionKey, sessionId, proxy);
      const failed = await this.#dialer.open(connection, plan, offer, deadline);
      if (failed || (overHttp1 && !connection.isHttp2)) {
        connection.tally(bill);
        connection.close();
        if (overHttp1) return overHttp1;
      }
      if (failed?.kind === 'tls') {
        const download = (url: URL): Promise<Buffer | string> => this.#downloadIssuer(url, request, bill);
        const mending = deadline.pauseFor(negotiator.afterHandshake(failed, connection, plan, offer, download));
        const next = await deadline.race(mending).catch(() => failed);
        if ('type' in next) return withoutSecrets(next, secretsOf(connection));
        offer = next;
        continue;
      }

      const reply = failed ?? (await this.#ask(connection, request, plan, deadline, bill));
      const http2 = !failed && negotiator.afterFirstReply(reply, connection, plan, offer, repeatable);
      const refusal = negotiator.asCertificateRefusal(reply, connection, plan);
      if (http2) {
        overHttp1 = judged(reply, plan, connection);
        connection.close();
        offer = http2;
      } else if (refusal && (repeatable || failed) && !hungUpBefore) {
        // One hang-up may be chance, and `tls` is final.
        hungUpBefore = true;
      } else {
        if (reply.type === 'answer') negotiator.noteAnswer(connection, plan, offer);
        const outcome = refusal ?? reply;
        return failed ? withoutSecrets(outcome, secretsOf(connection)) : judged(outcome, plan, connection);
      }
    }
  }

  #downloadIssuer(url: URL, request: Request, bill: Bill): Promise<Buffer | string> {
    return downloadIssuer(url, request, async (download) => {
      const exchange = await this.send(download);
      bill.bytesSent += exchange.bytesSent;
      bill.bytesReceived += exchange.bytesReceived;
      return exchange;
    });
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
