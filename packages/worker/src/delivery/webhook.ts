import { createHash } from 'node:crypto';
import type { Rules } from '@steadfetch/config';
import {
  type Environment,
  expand,
  expandHeaders,
  type Reply,
  type Status,
  UnusableError,
  VERSION,
  type Webhook,
} from '@steadfetch/core';
import { DIRECT, type Exit, type Request, Transport } from '@steadfetch/transport';

type Post = Pick<Request, 'url' | 'method' | 'headers' | 'body' | 'repeatable' | 'read' | 'maxBodyBytes'>;

export const eventKey = (run: string, event: string): string =>
  createHash('sha256').update(`${run}:${event}`).digest('hex');

/** The POST that takes `payload` to a webhook. `key` is its Idempotency-Key, which makes it safe to repeat. */
export function postOf(hook: Webhook, key: string, payload: object, env: Environment): Post {
  const url = URL.parse(expand(hook.url, env));
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UnusableError(`${hook.url} does not give an http or https URL`);
  const headers = {
    'user-agent': `steadfetch/${VERSION}`,
    'content-type': 'application/json',
    ...expandHeaders(hook.headers ?? {}, env),
    'idempotency-key': key,
  };
  const body = JSON.stringify(payload);
  return { url, method: 'POST', headers, body, repeatable: true, read: 'truncate', maxBodyBytes: 65_536 };
}

/** Tells `notify` of a run that has no worker, and so nobody to send it through the queue. It is tried once. */
export async function notifyStalled(hook: Webhook, status: Status, rules: Rules, env: Environment): Promise<Reply> {
  const key = eventKey(status.run_id, `stalled:${status.last_progress_at}`);
  const post = postOf(hook, key, { ...status, event: 'stalled' }, env);
  const { timeouts, tls, http2 } = rules.for(post.url.host).settings;
  const transport = new Transport({ dns: { servers: env.STEADFETCH_DNS } });
  try {
    const exit = DIRECT.exits[0] as Exit;
    return (await transport.send({ ...post, exit, timeouts, tls, http2, allowPrivate: rules.allowPrivate })).outcome;
  } finally {
    await transport.close();
  }
}
