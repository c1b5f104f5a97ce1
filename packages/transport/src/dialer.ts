import { constants } from 'node:crypto';
import type { LookupAddress } from 'node:dns';
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import { type Failure, failure } from '@steadfetch/core';
import type { Connection } from './connection.ts';
import type { Deadline } from './deadline.ts';
import { type DialStep, dialFailure, Fault } from './faults.ts';
import { isAllowed, refusal, unbracketed } from './guard.ts';
import { Names } from './names.ts';
import type { Plan } from './plan.ts';
import { type Endpoint, openTunnel } from './tunnels.ts';

/** How long one of several addresses is tried. Node's 250 ms is too little for a distant host. */
const ADDRESS_MS = 2000;

const WAITED_FOR: Record<DialStep, string> = {
  lookup: 'the name was not resolved',
  connect: 'no connection was made',
  tunnel: 'no tunnel was opened',
  handshake: 'the TLS handshake did not end',
};

/** Opens connections: look-up, guard, TCP, tunnel and TLS, all under one deadline. */
export class Dialer {
  readonly #names = new Names();
  readonly #ca: string | undefined;
  #trust: tls.SecureContext | undefined;

  constructor(ca: string | undefined) {
    this.#ca = ca;
  }

  /** Returns null once the connection is ready for a request. */
  async open(connection: Connection, plan: Plan, deadline: Deadline): Promise<Failure | null> {
    const { url, middleman } = plan;
    const { proxy } = connection;
    const secure = url.protocol === 'https:';
    const target = { hostname: url.hostname, port: Number(url.port) || (secure ? 443 : 80) };
    const first = proxy ?? target;

    let step: DialStep = 'lookup';
    let blamed = middleman;
    const run = <T>(name: DialStep, work: Promise<T>): Promise<T> => {
      step = name;
      return new Promise((resolve, reject) => {
        deadline.onStop = reject;
        work.then(resolve, reject);
        if (deadline.stopped) reject();
      });
    };

    deadline.begin('connect_seconds');
    try {
      const addresses = await run('lookup', this.#addresses(first.hostname, plan));
      let socket = connection.layer(connect(first, addresses));
      await run('connect', once(socket, 'connect'));
      if (proxy?.scheme === 'https') {
        socket = connection.layer(this.#secure(socket, proxy.hostname));
        await run('handshake', once(socket, 'secureConnect'));
      }
      if (proxy && middleman && !plan.forwarded) {
        await run('tunnel', openTunnel(socket, proxy, middleman, target));
        blamed = undefined;
      }
      if (secure) await run('handshake', once(connection.layer(this.#secure(socket, url.hostname)), 'secureConnect'));
      return null;
    } catch (error) {
      const peer = blamed ?? url.host;
      const failed = deadline.stopped ? timeOut(step, peer, deadline) : dialFailure(error, step, peer);
      const translated = error instanceof Fault || failed.kind === 'local' || failed.kind === 'proxy_silent';
      return blamed && !translated ? { ...failed, kind: 'proxy_unreachable' } : failed;
    }
  }

  /** The socket gets the very addresses that were judged, so a name cannot change its answer in between. */
  async #addresses(hostname: string, { allow }: Plan): Promise<LookupAddress[]> {
    if (net.isIP(unbracketed(hostname))) return [];
    const found = await this.#names.resolve(hostname);
    const allowed = found.filter(({ address }) => isAllowed(address, allow));
    if (allowed.length === 0) throw new Fault('blocked_address', refusal(`${hostname} (${found[0]?.address})`));
    return allowed;
  }

  #secure(socket: net.Socket, hostname: string): tls.TLSSocket {
    const host = unbracketed(hostname).replace(/\.$/, '');
    // Browsers accept servers that lack secure renegotiation, and OpenSSL 3 by default does not.
    this.#trust ??= tls.createSecureContext({ ca: this.#ca, secureOptions: constants.SSL_OP_LEGACY_SERVER_CONNECT });
    const servername = net.isIP(host) ? undefined : host;
    return tls.connect({ socket, host, servername, secureContext: this.#trust, ALPNProtocols: ['http/1.1'] });
  }
}

const timeOut = (step: DialStep, peer: string, deadline: Deadline): Failure =>
  failure(
    step === 'tunnel' ? 'proxy_silent' : 'unreachable',
    `${peer} timed out: ${WAITED_FOR[step]} within ${deadline.limit}`,
    false,
  );

const connect = ({ hostname, port }: Endpoint, addresses: LookupAddress[]): net.Socket =>
  net.connect({
    host: unbracketed(hostname),
    port,
    noDelay: true,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_MS,
    lookup: (_name, _options, callback) => process.nextTick(callback, null, addresses),
  });
