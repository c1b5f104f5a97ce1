import { Context } from '@steadfetch/admin';
import type { ConnectOptions, Steadfetch } from './api.ts';
import { Client } from './client.ts';

/**
 * Connects to the Redis and Postgres of `REDIS_URL` and `DATABASE_URL`, or with neither set starts private ones.
 * It installs no signal handler and never ends the process; after `close()` nothing is left open.
 */
export async function connect(options: ConnectOptions = {}): Promise<Steadfetch> {
  return new Client(await Context.open(options));
}
