import type { Scope } from '@steadfetch/core';
import { z } from 'zod';
import { MOST_POSITION, whole, words } from '../api/schemas.ts';
import { parsed } from '../failure.ts';
import { plural } from '../view/format.ts';
import { urlQuery } from './failures.ts';
import type { Scene } from './scene.ts';

/** Does what a form asks, and says what came of it. Its fields are the scene's `query`. */
export type Action = (scene: Scene) => Promise<string>;

const retrial = urlQuery.extend({
  scope: z.enum(['run', 'matching', 'selected']),
  position: z.preprocess((value) => [value ?? []].flat(), z.array(whole(1, MOST_POSITION))),
});
const hostOrRoute = z.union([z.object({ host: words }), z.object({ route: words })], 'name a host or a route');

const retry: Action = async ({ client, insight, params, query: fields }) => {
  const { scope, position: positions, ...query } = parsed(retrial, fields);
  if (scope === 'selected' && positions.length === 0) return 'Tick the URLs to retry first.';
  const run = await client.run(params.run ?? '');
  const { retried, redelivered } =
    scope === 'matching'
      ? { retried: await insight.retry(run, query), redelivered: 0 }
      : await run.retry(scope === 'run' ? {} : { positions, reason: query.reason });
  return `${plural(retried, 'URL')} will be tried again${redelivered > 0 ? `, and ${plural(redelivered, 'result')} sent again` : ''}.`;
};

const cancel: Action = async ({ client, params }) =>
  `Cancelled: ${plural(await (await client.run(params.run ?? '')).cancel(), 'URL')} skipped.`;

const steer =
  (verb: 'pause' | 'resume'): Action =>
  async ({ client, params: { run }, query }) => {
    const scope: Scope = run === undefined ? parsed(hostOrRoute, query) : { run };
    const { changed } = await client[verb](scope);
    const [name] = Object.values(scope);
    if (changed) return `${verb === 'pause' ? 'Paused' : 'Resumed'} ${name}.`;
    if (verb === 'resume' && 'route' in scope) return `The exits of ${name} will be tried again.`;
    if (verb === 'resume' && 'host' in scope)
      return `${name} has no pause of its own to lift. Look for paused: true in the policy, or resume the wider name that was paused.`;
    return 'Nothing changed: it was so already.';
  };

export const ACTIONS: Record<string, Action> = {
  '/runs/:run/retry': retry,
  '/runs/:run/cancel': cancel,
  '/runs/:run/pause': steer('pause'),
  '/runs/:run/resume': steer('resume'),
  '/pause': steer('pause'),
  '/resume': steer('resume'),
};
