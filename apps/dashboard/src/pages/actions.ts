import { cancelNotice, pauseNotice, resumeNotice } from '@steadfetch/admin';
import { z } from 'zod';
import { words } from '../api/schemas.ts';
import { parsed } from '../failure.ts';
import { plural } from '../view/format.ts';
import type { Action } from './request.ts';
import { retry } from './retry.ts';

const hostOrRoute = z.union([z.object({ host: words }), z.object({ route: words })], 'name a host or a route');

const redeliver: Action = async ({ client, params }) => {
  const { key } = await client.run(params.run ?? '');
  return { done: `${plural(await client.context.store.deliveries.retry(key, {}), 'result')} will be sent again.` };
};

const cancel: Action = async ({ client, params }) => {
  const run = await client.run(params.run ?? '');
  return { done: await cancelNotice(client.context.store, run.id, await run.cancel()) };
};

const pause: Action = async ({ client, params: { run }, query }) => {
  const scope = run === undefined ? parsed(hostOrRoute, query) : { run };
  return { done: await pauseNotice(client.context.store, scope, await client.pause(scope)) };
};

const resume: Action = async ({ client, params: { run }, query }) => {
  const scope = run === undefined ? parsed(hostOrRoute, query) : { run };
  const steered = await client.resume(scope);
  const text = await resumeNotice(client.context.store, scope, steered);
  if (!steered.obstacles) return { done: text };
  const sentences = steered.obstacles.map((clause) => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`);
  return { hindered: [text, ...sentences].join(' ') };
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
