import type { X509Certificate } from 'node:crypto';
import net from 'node:net';
import { type Failure, failure } from '@steadfetch/core';
import type { Names } from '../dns/names.ts';
import { type DialStep, dialFailure, lookupError, TransportError } from '../faults.ts';
import { isAllowed, refusal, unbracketed } from '../guard.ts';
import type { Deadline } from '../timing/deadline.ts';
import { Contexts } from '../tls/contexts.ts';
import { Handshake, type HandshakeOptions, type Protocol } from '../tls/handshake.ts';
import type { Connection } from './connection.ts';
import { type Plan, tlsFactsOf } from './plan.ts';
import { TcpRace } from './tcp.ts';
import { type Endpoint, openTunnel } from './tunnels.ts';

/** How long an address has before the next is dialled too. With less, a distant host would often get two connections. */
const ADDRESS_MS = 500;

const TIMED_OUT: Record<DialStep, [Failure['kind'], string]> = {
  lookup: ['resolver', 'the name was not resolved'],
  connect: ['unreachable', 'no connection was made'],
  tunnel: ['proxy_silent', 'no tunnel was opened'],
  handshake: ['unreachable', 'the TLS handshake did not end'],
};

/** What the handshake with the target offers and accepts, beyond the policy's settings. */
export interface Offer {
  protocols: Protocol[];
  intermediates: X509Certificate[];
}

/** Opens connections: look-up, guard, TCP, tunnel and TLS, all under one deadline. */
export class Dialer {
  readonly #contexts: Contexts;

  constructor(
    private readonly names: Names,
    roots: string | undefined,
  ) {
    this.#contexts = new Contexts(roots);
  }

  /** Returns null once the connection is ready for a request. Throws `UnusableError` if a certificate's file is. */
  async open(connection: Connection, plan: Plan, offer: Offer, deadline: Deadline): Promise<Failure | null> {
    const { url, middleman } = plan;
    const { proxy } = connection;
    const secure = url.protocol === 'https:';
    const target = { hostname: url.hostname, port: Number(url.port) || (secure ? 443 : 80) };
    const first = proxy ?? target;
    const proxyTls = proxy?.scheme === 'https' && this.#proxyTls(proxy.hostname, plan);
    const targetTls = secure && this.#targetTls(plan, offer);

    let step: DialStep = 'lookup';
    let blamed = middleman;
    const run = <T>(name: DialStep, work: Promise<T>): Promise<T> => {
      step = name;
      return deadline.race(work);
    };

    deadline.begin('connect_seconds');
    try {
      const addresses = await run('lookup', this.#addresses(first.hostname, plan));
      step = 'connect';
      let socket = connection.layer(await this.#connect(first, addresses, deadline));
      if (proxyTls) {
        const handshake = new Handshake(socket, proxyTls);
        socket = connection.layer(handshake.socket);
        await run('handshake', handshake.done());
      }
      if (proxy && middleman && !plan.forwarded) {
        await run('tunnel', openTunnel(socket, proxy, middleman, target));
        blamed = undefined;
      }
      if (targetTls) {
        connection.handshake = new Handshake(socket, targetTls);
        connection.layer(connection.handshake.socket);
        await run('handshake', connection.handshake.done());
      }
      return null;
    } catch (error) {
      const peer = blamed ?? url.host;
      const facts = tlsFactsOf(plan, connection.handshake);
      const failed = deadline.stopped ? timeOut(step, peer, deadline) : dialFailure(error, step, peer, facts);
      const translated =
        (error instanceof TransportError && step !== 'lookup') || /^(local|proxy_silent)$/.test(failed.kind);
      return blamed && !translated ? { ...failed, kind: 'proxy_unreachable' } : failed;
    }
  }

  /** The socket gets the very addresses that were judged, so a name cannot change its answer in between. */
  async #addresses(hostname: string, { allow, middleman }: Plan): Promise<string[]> {
    if (net.isIP(unbracketed(hostname))) return [unbracketed(hostname)];
    const lookup = await this.names.resolve(hostname);
    if (lookup.type !== 'found') throw lookupError(lookup, middleman ?? hostname);
    const allowed = lookup.addresses.map(({ address }) => address).filter((address) => isAllowed(address, allow));
    if (allowed.length > 0) return allowed;
    throw new TransportError('blocked_address', refusal(`${hostname} (${lookup.addresses[0]?.address})`));
  }

  async #connect({ hostname, port }: Endpoint, addresses: string[], deadline: Deadline): Promise<net.Socket> {
    // Under a short `connect_seconds` every address must still get its turn.
    const race = new TcpRace(addresses, port, Math.min(ADDRESS_MS, deadline.leftMs / addresses.length));
    let socket: net.Socket | undefined;
    try {
      socket = await deadline.race(race.socket);
      if (addresses.length > 1) this.names.prefer(hostname, socket.remoteAddress);
      return socket;
    } finally {
      race.end(socket);
    }
  }

  /** A proxy gets the credentials, so a target's `verify: false` and its client certificate never apply to it. */
  #proxyTls(hostname: string, { exitSettings }: Plan): HandshakeOptions {
    const context = this.#contexts.for({ routeCaFile: exitSettings.caFile });
    return { host: unbracketed(hostname), context, protocols: ['http/1.1'], verify: true, legacy: false };
  }

  #targetTls({ url, tls, exitSettings }: Plan, { protocols, intermediates }: Offer): HandshakeOptions {
    const context = this.#contexts.for({ ...tls, routeCaFile: exitSettings.caFile, intermediates });
    return { host: unbracketed(url.hostname), context, protocols, verify: tls.verify, legacy: tls.legacy };
  }
}

function timeOut(step: DialStep, peer: string, deadline: Deadline): Failure {
  const [kind, what] = TIMED_OUT[step];
  return { ...failure(kind, `${peer} timed out: ${what} within ${deadline.limit}`, false), timedOut: true };
}
