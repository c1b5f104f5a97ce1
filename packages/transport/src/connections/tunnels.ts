import { request } from 'node:http';
import type { Socket } from 'node:net';
import { messageOf } from '@steadfetch/core';
import { codeOf, TransportError } from '../faults.ts';
import { unbracketed } from '../guard.ts';
import { type ProxyAddress, proxyHeaders } from '../routes/proxy-address.ts';
import { proxyRefusal } from './proxy-replies.ts';

export interface Endpoint {
  hostname: string;
  port: number;
}

function httpTunnel(socket: Socket, proxy: ProxyAddress, name: string, target: Endpoint): Promise<void> {
  const path = `${target.hostname}:${target.port}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path, headers, createConnection: () => socket })
      .on('connect', ({ statusCode: status = 0, statusMessage, headers }, _, body) => {
        if (status >= 200 && status < 300) resolve();
        else reject(proxyRefusal(name, { type: 'answer', status, headers, body }, false, statusMessage));
      })
      .on('error', (error) => {
        const garbled = codeOf(error).startsWith('HPE_');
        reject(
          garbled ? new TransportError('proxy_unreachable', `${name} does not speak HTTP; check its scheme`) : error,
        );
      })
      .end();
  });
}

/** The library reports the proxy's replies in its messages alone, and its errors hold the password. */
function socksError(message: string, name: string): Error {
  const reply = /rejected connection - (\w+)/.exec(message)?.[1];
  if (reply && /NotAllowed|NotSupported/.test(reply)) {
    return new TransportError('proxy_refused', `${name} will not connect to this target (SOCKS: ${reply})`);
  }
  if (reply) return new TransportError('proxy_no_target', `${name} cannot reach the target (SOCKS: ${reply})`);
  if (/authentication/i.test(message)) {
    return new TransportError('proxy_auth', `${name} refused the SOCKS credentials: check its user name and password`);
  }
  if (/invalid/i.test(message))
    return new TransportError('proxy_unreachable', `${name} does not speak SOCKS5; check its scheme`);
  return new Error('no SOCKS reply');
}

async function socksTunnel(socket: Socket, proxy: ProxyAddress, name: string, target: Endpoint): Promise<void> {
  const host = unbracketed(target.hostname);
  // SOCKS gives each length one byte, and the library would throw from inside a socket's listener.
  if (host.length > 255) throw new TransportError('dns', 'the host name is longer than 255 characters');
  if (Buffer.byteLength(proxy.user) > 255 || Buffer.byteLength(proxy.password) > 255) {
    throw new TransportError(
      'proxy_auth',
      `the user name or password of ${name} is longer than the 255 bytes of SOCKS`,
    );
  }
  const { SocksClient } = await import('socks');
  if (socket.destroyed) throw socksError('closed', name);
  await SocksClient.createConnection({
    command: 'connect',
    existing_socket: socket,
    proxy: { type: 5, host: proxy.hostname, port: proxy.port, userId: proxy.user, password: proxy.password },
    destination: { host, port: target.port },
    timeout: 2 ** 31 - 1,
  }).catch((error: unknown) => {
    throw socksError(messageOf(error), name);
  });
}

/** Turns a socket to a proxy into one to the target. The proxy resolves the target's name. */
export const openTunnel = (socket: Socket, proxy: ProxyAddress, name: string, target: Endpoint): Promise<void> =>
  (proxy.scheme === 'socks5' ? socksTunnel : httpTunnel)(socket, proxy, name, target);
