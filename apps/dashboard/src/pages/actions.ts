import { hostPattern } from '@steadfetch/admin';
import { z } from 'zod';
import { words } from '../api/schemas.ts';
import { parsed } from '../failure.ts';
import { plural } from '../view/format.ts';
import type { Action } from './request.ts';
import { retry } from './retry.ts';

const hostOrRoute = z.union([z.object({ host: words }), z.object({ route: words })], 'name a host or a route');

const UNCHANGED = 'Nothing changed: it was so already.';

const redeliver: Action = async ({ client, params }) => {
  const { key } = await client.run(params.run ?? '');
  return { done: `${plural(await client.context.store.deliveries.retry(key, {}), 'result')} will be sent again.` };
};

const cancel: Action = async ({ client, params }) => ({
  done: `Cancelled: ${plural(await (await client.run(params.run ?? '')).cancel(), 'URL')} skipped.`,
});

const pause: Action = async ({ client, params: { run }, query }) => {
  const scope = run === undefined ? parsed(hostOrRoute, query) : { run };
  if (!(await client.pause(scope)).changed) return { done: UNCHANGED };
  if (!('host' in scope)) return { done: `Paused ${Object.values(scope)}.` };
  return { done: `Paused ${hostPattern(scope.host)}. Its row shows which hosts that covers.` };
};

const resume: Action = async ({ client, params: { run }, query }) => {
  const scope = run === undefined ? parsed(hostOrRoute, query) : { run };
  if ((await client.resume(scope)).changed) return { done: `Resumed ${Object.values(scope)}.` };
  return { done: 'route' in scope ? `The exits of ${scope.route} will be tried again.` : UNCHANGED };
};

export const ACTIONS: Record<string, Action> = {
  '/runs/:run/retry': retry,
  '/runs/:run/redeliver': redeliver,
  '/runs/:run/cancel': cancel,
  '/runs/:run/pause': pause,
  '/runs/:run/resume': resume,
  '/pause': pause,
  '/resume': resume,
};
