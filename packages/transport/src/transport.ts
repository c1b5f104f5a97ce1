import { failure, MOST_BYTES_IN_MEMORY } from '@steadfetch/core';
import { Dialer } from './connections/dialer.ts';
import { planOf } from './connections/plan.ts';
import { ConnectionPool } from './connections/pool.ts';
import { Names, type NamesOptions } from './dns/names.ts';
import { sendThroughApi } from './exchange/api-exchange.ts';
import { type Bill, Exchanger } from './exchange/exchanger.ts';
import { downloadIssuer } from './exchange/issuer-download.ts';
import { rejectUnaskedPart } from './exchange/partial.ts';
import { refusedAddress } from './guard.ts';
import { type Exchange, type Request, unsent } from './request.ts';
import { Exit } from './routes/routes.ts';
import { Deadline } from './timing/deadline.ts';

/** Only a body that may go to a file can have a higher limit than memory's. */
const limited = (request: Request): Request =>
  request.maxBodyBytes <= MOST_BYTES_IN_MEMORY || request.download?.isArchived
    ? request
    : { ...request, maxBodyBytes: MOST_BYTES_IN_MEMORY };

/** Sends single requests. It follows no redirect, keeps no cookie and decides nothing. */
export class Transport {
  readonly names: Names;
  readonly #pool = new ConnectionPool();
  readonly #exchanger: Exchanger;
  readonly #inFlight = new Map<Deadline, Request>();
  /** A signal that many requests share gets one listener. */
  readonly #watched = new WeakMap<AbortSignal, Set<Deadline>>();
  /** Requests in flight whose session has ended, so that their connections are not kept. */
  readonly #orphans = new WeakSet<Deadline>();
  #closed = false;

  /** `ca` holds PEM certificates to trust in place of Node's own. */
  constructor({ ca, dns }: { ca?: string; dns?: NamesOptions } = {}) {
    this.names = new Names({ ...dns, servers: dns?.servers ?? process.env.STEADFETCH_DNS });
    this.#exchanger = new Exchanger(this.#pool, new Dialer(this.names, ca), {
      mayKeep: (deadline) => !this.#closed && !this.#orphans.has(deadline),
      downloadIssuer: (url, request, bill) => this.#downloadIssuer(url, request, bill),
    });
  }

  /** Every failure is an outcome. It rejects only with the signal's reason, what `hold` throws, or `UnusableError`. */
  async send(request: Request): Promise<Exchange> {
    request.signal?.throwIfAborted();
    const refused = refusedAddress(request.url, request.allowPrivate);
    if (refused) return unsent(failure('blocked_address', refused, false));
    const { api } = Exit.settingsOf(request.exit);
    if (api) request.download?.skip();
    const exchange = await (api
      ? sendThroughApi(limited({ ...request, download: undefined }), api, (call) => this.#send(call))
      : this.#send(limited(request.download?.prepare(request) ?? request)));
    exchange.outcome = rejectUnaskedPart(exchange.outcome, request);
    return exchange;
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
      let outcome = await this.#exchanger.exchange(request, plan, deadline, bill);
      signal?.throwIfAborted();
      if (outcome.type === 'failure') {
        if (deadline.stopped === 'cancelled') outcome = failure('local', 'this process is stopping', outcome.sent);
        if (outcome.kind === 'local') this.#pool.drop();
      }
      const { bytesSent, bytesReceived } = bill;
      // A proxy that refuses the credentials has no account to charge the request to.
      const isRefused = outcome.type === 'failure' && outcome.kind === 'proxy_auth';
      const cost = isRefused ? 0 : bill.cost + ((bytesSent + bytesReceived) / 1e9) * plan.exitSettings.costPerGb;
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

  #downloadIssuer(url: URL, request: Request, bill: Bill): Promise<Buffer | string> {
    return downloadIssuer(url, request, async (download) => {
      const exchange = await this.send(download);
      bill.bytesSent += exchange.bytesSent;
      bill.bytesReceived += exchange.bytesReceived;
      return exchange;
    });
  }
}
