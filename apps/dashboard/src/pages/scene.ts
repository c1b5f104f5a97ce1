import type { Insight } from '@steadfetch/admin';
import { FLEET_QUEUE, type Status } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { Recent } from '../recent.ts';
import { type Content, html } from '../view/html.ts';
import { menu, type Page } from '../view/layout.ts';
import { action, badge, callout, command, runPath } from '../view/parts.ts';

/** What a page is drawn from. */
export interface Scene {
  client: Client;
  insight: Insight;
  recent: Recent;
  params: { run?: string; position?: string };
  /** Without the fields that a form left empty. */
  query: Record<string, unknown>;
}

export interface RunScene extends Scene {
  run: Awaited<ReturnType<Client['run']>>;
  status: Status;
}

export type View = (scene: Scene) => Promise<Page>;

function controls({ run_id, state }: Status): Content {
  const confirm = `Cancel ${run_id}? Its pending URLs will be skipped.`;
  return [
    state === 'running' && action(runPath(run_id, '/pause'), 'Pause'),
    (state === 'paused' || state === 'blocked') && action(runPath(run_id, '/resume'), 'Resume', {}, { primary: true }),
    state !== 'done' && state !== 'cancelled' && action(runPath(run_id, '/cancel'), 'Cancel', {}, { confirm }),
  ];
}

async function trouble({ client, status: { run_id, state, workers, blocked_reason } }: RunScene): Promise<Content> {
  if (blocked_reason) return callout('bad', `Blocked, with nothing lost: ${blocked_reason}`);
  if (state !== 'running' || workers > 0) return null;
  const ofFleet = (await client.context.store.runs.find(run_id))?.queue === FLEET_QUEUE;
  const cure = ofFleet ? command('worker') : command('fetch', '--run', run_id);
  return callout('warn', html`Nobody is working on this run. To go on, start ${cure}`);
}

/** A page about one run, under that run's heading, controls and tabs. */
export const runView =
  (draw: (scene: RunScene) => Promise<{ tab: string; body: Content }>): View =>
  async (given) => {
    const run = await given.client.run(given.params.run ?? '');
    const scene = { ...given, run, status: await run.status() };
    const [{ tab, body }, warning] = await Promise.all([draw(scene), trouble(scene)]);
    const tabs = {
      Overview: runPath(run.id),
      Failures: runPath(run.id, '/urls'),
      URLs: runPath(run.id, '/urls', { state: 'ok' }),
      Report: runPath(run.id, '/report'),
      Policy: runPath(run.id, '/policy'),
    };
    return {
      title: `${tab} · ${run.id}`,
      under: 'Runs',
      body: html`<div class="heading"><h1>${run.id} ${badge(scene.status.state)}</h1><div class="tools">${controls(scene.status)}</div></div>
        ${menu('Run', tabs, tab)}<div>${warning}</div>${body}`,
    };
  };
