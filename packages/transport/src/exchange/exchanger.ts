import { randomBytes } from 'node:crypto';
import type { Reply } from '@steadfetch/core';
import { Connection } from '../connections/connection.ts';
import type { Dialer } from '../connections/dialer.ts';
import { Negotiator } from '../connections/negotiator.ts';
import type { Plan } from '../connections/plan.ts';
import type { ConnectionPool } from '../connections/pool.ts';
import { doubtMiddleman, judgeForwarded } from '../connections/proxy-replies.ts';
import type { Exchange, Request } from '../request.ts';
import { inSession, proxySecrets } from '../routes/proxy-address.ts';
import { withoutSecrets } from '../secrets.ts';
import type { Deadline } from '../timing/deadline.ts';
import { Receiver } from './receiver.ts';

export type Bill = Omit<Exchange, 'outcome' | 'durationMs'>;

/** The transport that an exchange belongs to. */
interface Owner {
  /** False where the request's session has ended, or the transport has closed, while it was in flight. */
  mayKeep(deadline: Deadline): boolean;
  downloadIssuer(url: URL, request: Request, bill: Bill): Promise<Buffer | string>;
}

/** Finds a connection for a request, idle or new, and gets the reply on it. */
export class Exchanger {
  readonly #negotiator = new Negotiator();

  constructor(
    private readonly pool: ConnectionPool,
    private readonly dialer: Dialer,
    private readonly owner: Owner,
  ) {}

  async exchange(request: Request, plan: Plan, deadline: Deadline, bill: Bill): Promise<Reply> {
    const idle = this.pool.take(plan.connectionKey);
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
  async #askAnew(request: Request, plan: Plan, deadline: Deadline, bill: Bill): Promise<Reply> {
    const { sessionId, repeatable } = request;
    const negotiator = this.#negotiator;
    const proxy =
      plan.exitSettings.proxy && inSession(plan.exitSettings.proxy, sessionId ?? randomBytes(6).toString('hex'));
    let offer = negotiator.offerFor(plan);
    /** The reply over HTTP/1.1, which stands if the host turns out not to speak HTTP/2 either. */
    let overHttp1: Reply | undefined;
    let hungUpBefore = false;
    for (;;) {
      const connection = new Connection(plan.connectionKey, sessionId, proxy);
      const failed = await this.dialer.open(connection, plan, offer, deadline);
      if (failed || (overHttp1 && !connection.isHttp2)) {
        connection.addTrafficTo(bill);
        connection.close();
        if (overHttp1) return overHttp1;
      }
      if (failed?.kind === 'tls') {
        const download = (url: URL): Promise<Buffer | string> => this.owner.downloadIssuer(url, request, bill);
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

  async #ask(connection: Connection, request: Request, plan: Plan, deadline: Deadline, bill: Bill): Promise<Reply> {
    const { costPerRequest, requestsPerConnection } = plan.exitSettings;
    const receiver = new Receiver(request, plan, connection, deadline);
    try {
      return await receiver.run();
    } finally {
      connection.addTrafficTo(bill);
      // A request that is sent again after a stale connection is paid for once.
      if (receiver.written) bill.cost = costPerRequest;
      const wanted = request.sessionId || connection.requests < requestsPerConnection;
      if (wanted && receiver.complete && connection.open && this.owner.mayKeep(deadline)) this.pool.put(connection);
      else connection.close();
    }
  }
}

const secretsOf = ({ proxy }: Connection): string[] => (proxy ? proxySecrets(proxy) : []);

/** Where a proxy or an API answers on the connection, tells its part from the target's. */
function judged(outcome: Reply, plan: Plan, connection: Connection): Reply {
  const { middleman, forwarded, exitSettings } = plan;
  if (!middleman) return outcome;
  let verdict = outcome;
  if (outcome.type === 'answer') {
    if (forwarded) verdict = judgeForwarded(middleman, outcome);
  } else if (exitSettings.api || forwarded) {
    verdict = doubtMiddleman(middleman, outcome);
  }
  return withoutSecrets(verdict, secretsOf(connection));
}
