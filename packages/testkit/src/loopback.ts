import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface Listener {
  ip: string;
  port: number;
  /** `ip:port`. */
  host: string;
  /** Connections so far, those still open, and the bytes that crossed them. */
  wire(): { connections: number; open: number; bytesIn: number; bytesOut: number };
  /** Cuts every connection, and goes on listening. */
  hangUp(): void;
  /** Cuts every connection, and refuses new ones. */
  close(): Promise<void>;
}

export const isLoopback = (host: string): boolean => host === 'localhost' || /^127(\.\d{1,3}){3}$/.test(host);

// Tests use a closed server's port as one that refuses, so it must not be given to another server meanwhile. Each
// test process therefore walks through a range of its own, below the ports that the system hands out.
const PORTS = 500;
const FIRST_PORT = 11_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % 10) * PORTS;
let turn = randomInt(PORTS);

async function bind(server: Server, host: string): Promise<number> {
  for (let tries = 1; ; tries++) {
    const port = FIRST_PORT + (turn++ % PORTS);
    try {
      await once(server.listen({ host, port, backlog: 4096 }), 'listening');
      return port;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE' || tries === PORTS) throw error;
    }
  }
}

/** Listens on a free port until the test ends. */
export async function listen(server: Server, ip = '127.0.0.1'): Promise<Listener> {
  if (!isLoopback(ip)) throw new Error(`${ip} is not a loopback address`);
  const accepted: Socket[] = [];
  server.on('connection', (socket: Socket) => accepted.push(socket.on('error', () => socket.destroy())));
  const port = await bind(server, ip);

  const sum = (of: (socket: Socket) => number): number => accepted.reduce((total, socket) => total + of(socket), 0);
  const hangUp = (): void => {
    for (const socket of accepted) socket.destroy();
  };
  const close = (): Promise<void> =>
    new Promise((resolve) => {
      server.close(() => resolve());
      hangUp();
    });
  onTestFinished(close);
  const wire: Listener['wire'] = () => ({
    connections: accepted.length,
    open: sum((socket) => Number(!socket.destroyed)),
    bytesIn: sum((socket) => socket.bytesRead),
    bytesOut: sum((socket) => socket.bytesWritten),
  });
  return { ip, port, host: `${ip}:${port}`, wire, hangUp, close };
}

const identities = new Map<string, { key: string; cert: string }>();

/** A self-signed certificate for `ip` and `localhost`, the same for every server of this process on that address. */
export function certificate(ip = '127.0.0.1'): { key: string; cert: string } {
  let identity = identities.get(ip);
  if (!identity) {
    const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', '-'];
    const names = ['-subj', `/CN=testkit ${ip}`, '-addext', `subjectAltName=IP:${ip},DNS:localhost`];
    const pem = execFileSync('openssl', ['req', '-x509', '-days', '2', ...key, ...names], { stdio: 'pipe' }).toString();
    const split = pem.indexOf('-----BEGIN CERTIFICATE');
    identity = { key: pem.slice(0, split), cert: pem.slice(split) };
    identities.set(ip, identity);
  }
  return identity;
}
