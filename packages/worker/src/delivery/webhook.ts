import { createHash } from 'node:crypto';
import type { Rules } from '@steadfetch/config';
import {
  type Environment,
  expand,
  expandHeaders,
  type Reply,
  type Settings,
  type Status,
  UnusableError,
  VERSION,
  type Webhook,
} from '@steadfetch/core';
import { DIRECT, type Exit, Transport } from '@steadfetch/transport';

interface Posting {
  hook: Webhook;
  /** The Idempotency-Key. */
  key: string;
  payload: object;
  rules: Rules;
  env: Environment;
  fresh?: boolean;
  signal?: AbortSignal;
}

export const eventKey = (run: string, event: string): string =>
  createHash('sha256').update(`${run}:${event}`).digest('hex');

/** One POST to a webhook: direct, behind the address guard, with the time-outs that the policy gives its host. */
export async function post(transport: Transport, posting: Posting): Promise<{ reply: Reply; settings: Settings }> {
  const { hook, rules, env } = posting;
  const url = URL.parse(expand(hook.url, env));
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UnusableError(`${hook.url} does not give an http or https URL`);
  const { settings } = rules.for(url.host);
  const { outcome } = await transport.send({
    url,
    method: 'POST',
    headers: {
      'user-agent': `steadfetch/${VERSION}`,
      'content-type': 'application/json',
      ...expandHeaders(hook.headers ?? {}, env),
      'idempotency-key': posting.key,
    },
    body: JSON.stringify(posting.payload),
    exit: DIRECT.exits[0] as Exit,
    fresh: posting.fresh,
    repeatable: true,
    read: 'truncate',
    maxBodyBytes: 65_536,
    timeouts: settings.timeouts,
    tls: settings.tls,
    http2: settings.http2,
    allowPrivate: rules.allowPrivate,
    signal: posting.signal,
  });
  return { reply: outcome, settings };
}

/** Tells `notify` of a run that has no worker, and so nobody to send it through the queue. It is tried once. */
export async function notifyStalled(hook: Webhook, status: Status, rules: Rules, env: Environment): Promise<Reply> {
  const transport = new Transport({ dns: { servers: env.STEADFETCH_DNS } });
  const key = eventKey(status.run_id, `stalled:${status.last_progress_at}`);
  try {
    return (await post(transport, { hook, key, payload: { ...status, event: 'stalled' }, rules, env })).reply;
  } finally {
    await transport.close();
  }
}
