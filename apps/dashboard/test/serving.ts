import { Context } from '@steadfetch/admin';
import { Client } from '@steadfetch/sdk/client';
import { freshServices } from '@steadfetch/testkit';
import { onTestFinished } from 'vitest';
import { serveDashboard } from '../src/index.ts';

const migrate = async (env: Record<string, string>): Promise<void> => (await Context.open({ env })).close();
const QUICK = { defaults: { base_backoff_seconds: 0.01, breaker: { failures: 1000 } } };
export const TOKEN = 'a:long token';
export const AUTHORIZED = { authorization: `Bearer ${TOKEN}` };
export const SOON = { timeout: 30_000 };

/** A dashboard on fresh services, whose fleet may fetch from loopback. No worker is started. */
export async function serving(more = {}) {
  const services = await freshServices(migrate);
  const client = new Client(await Context.open({ env: { ...services.env, LOG_LEVEL: 'silent', ...more } }));
  const { url, close } = await serveDashboard(client, { host: '127.0.0.1', port: 0 }, TOKEN);
  onTestFinished(() => close().then(() => client.close(0)));
  await client.applyPolicy({ allow_private: true, ...QUICK });
  const call = (path, method = 'GET', body = undefined) =>
    fetch(url + path, {
      method,
      body: JSON.stringify(body),
      headers: { ...AUTHORIZED, 'content-type': 'application/json' },
    });
  const json = async (path, body = undefined) => (await call(path, body ? 'POST' : 'GET', body)).json();
  return { ...services, client, url, call, json };
}
