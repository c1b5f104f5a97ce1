import { type Failure, header, type Reply } from '@steadfetch/core';
import { LRUCache } from 'lru-cache';
import { clientCertificateFix } from '../tls/explain.ts';
import { type Download, Intermediates } from '../tls/intermediates.ts';
import type { Connection } from './connection.ts';
import type { Offer } from './dialer.ts';
import type { Plan } from './plan.ts';

/** What earlier connections showed of a host. */
interface Learnt extends Pick<Offer, 'intermediates'> {
  onlyHttp2: boolean;
  /** It asks for a client certificate, and has answered with what it was given. */
  accepted: boolean;
}

const NOTHING: Learnt = { intermediates: [], onlyHttp2: false, accepted: false };

/** A server that speaks only HTTP/2 and ignores ALPN answers HTTP/1.1 with its own frames, or with one of these. */
function refusesHttp1(reply: Reply): boolean {
  if (reply.type === 'failure') return reply.kind === 'bad_response' && reply.message.includes('Expected HTTP/');
  if (reply.status === 403) return /^(Missing|Unknown) ALPN Protocol/.test(reply.body.toString('latin1', 0, 30));
  return reply.status === 505 || (reply.status === 426 && /h2|HTTP\/2/i.test(header(reply.headers, 'upgrade') ?? ''));
}

/** Remembers what each HTTPS host needs of a handshake, so that only its first connection has to find out. */
export class Negotiator {
  readonly #hosts = new LRUCache<string, Learnt>({ max: 10_000, ttl: 3_600_000 });
  readonly #intermediates = new Intermediates();

  offerFor(plan: Plan): Offer {
    const { intermediates, onlyHttp2 } = this.#known(plan);
    const http2 = plan.http2 === true || (plan.http2 === 'auto' && onlyHttp2);
    return { intermediates, protocols: http2 ? ['h2', 'http/1.1'] : ['http/1.1'] };
  }

  /** After a handshake that failed: the offer for another, if one may mend it, or else the failure to report. */
  async afterHandshake(
    failed: Failure,
    { handshake }: Connection,
    plan: Plan,
    offer: Offer,
    download: Download,
  ): Promise<Offer | Failure> {
    if (handshake?.protocolRefused) return this.#withHttp2(plan, offer) ?? failed;
    // An API's own endpoint is reached with no address guard, so nothing that it names is fetched.
    if (!handshake?.withoutIssuer || plan.exitSettings.api) return failed;
    const issuer = await this.#intermediates.issuerOf(
      handshake.withoutIssuer,
      offer.intermediates,
      plan.scope,
      download,
    );
    if (issuer === null) return failed;
    if (typeof issuer === 'string') return { ...failed, message: `${failed.message} (${issuer})` };
    return { ...offer, intermediates: [...offer.intermediates, issuer] };
  }

  /** After the first reply on a connection: an offer of HTTP/2, if the host seems not to speak HTTP/1.1. */
  afterFirstReply(
    reply: Reply,
    { handshake, isHttp2 }: Connection,
    plan: Plan,
    offer: Offer,
    repeatable: boolean,
  ): Offer | null {
    const hungUp = reply.type === 'failure' && reply.kind === 'reset' && repeatable;
    const refused = refusesHttp1(reply) || (hungUp && !handshake?.protocol && !handshake?.certificateAsked);
    return handshake && !isHttp2 && refused ? this.#withHttp2(plan, offer) : null;
  }

  /**
   * Many servers that do not accept the client's certificate hang up with no alert, and in TLS 1.3 they do so after the
   * handshake. This gives the failure that such a hang-up stands for, unless the host has answered before.
   */
  asCertificateRefusal(reply: Reply, { handshake }: Connection, plan: Plan): Failure | null {
    if (reply.type !== 'failure' || reply.kind !== 'reset' || !handshake?.certificateAsked) return null;
    if (this.#known(plan).accepted || plan.exitSettings.api) return null;
    const fix = clientCertificateFix(plan.tls.cert_file !== null);
    return { ...reply, kind: 'tls', message: `TLS with ${plan.peer} failed: ${fix}` };
  }

  /** The host has answered on a connection that was made with this offer. */
  noteAnswer({ handshake, isHttp2 }: Connection, plan: Plan, { intermediates }: Offer): void {
    const learnt = { intermediates, onlyHttp2: isHttp2, accepted: handshake?.certificateAsked ?? false };
    if (intermediates.length > 0 || learnt.onlyHttp2 || learnt.accepted) this.#hosts.set(plan.hostKey, learnt);
  }

  #known(plan: Plan): Learnt {
    return this.#hosts.get(plan.hostKey) ?? NOTHING;
  }

  /** `auto` offers HTTP/1.1 alone at first, because a server that is offered both nearly always picks HTTP/2. */
  #withHttp2({ http2 }: Plan, offer: Offer): Offer | null {
    return http2 === 'auto' && offer.protocols.includes('http/1.1') ? { ...offer, protocols: ['h2'] } : null;
  }
}
