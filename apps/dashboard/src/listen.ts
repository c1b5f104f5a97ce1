import { type AddressInfo, isIP } from 'node:net';
import { messageOf, UsageError } from '@steadfetch/core';
import type { FastifyInstance } from 'fastify';

export interface Address {
  host: string;
  /** 0 takes a free one. */
  port: number;
}

export interface Listening {
  url: string;
  close(): Promise<void>;
}

const isLoopback = (host: string): boolean =>
  ['localhost', '::1', '[::1]'].includes(host) || (isIP(host) === 4 && host.startsWith('127.'));

export function checkAddress({ host }: Address, token: string | undefined): void {
  if (token || isLoopback(host)) return;
  throw new UsageError(
    `to listen on "${host}" the dashboard needs a token of your own; set STEADFETCH_TOKEN to a long random text`,
  );
}

export async function listen(app: FastifyInstance, { host, port }: Address): Promise<Listening> {
  await app.ready();
  try {
    await app.listen({ host, port });
  } catch (error) {
    await app.close();
    throw new UsageError(`cannot listen on ${host} port ${port} (${messageOf(error)}); give another --port or --host`);
  }
  const bound = (app.server.address() as AddressInfo).port;
  return { url: `http://${isIP(host) === 6 ? `[${host}]` : host}:${bound}`, close: () => app.close() };
}
