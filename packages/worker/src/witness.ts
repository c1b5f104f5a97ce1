import type { Answer } from '@steadfetch/core';
import { isSuccess } from '@steadfetch/policy';
import { keyOf } from '@steadfetch/store';
import { follow, plainGet } from './chain.ts';
import { hasCredentials } from './headers.ts';
import type { Hooks } from './hooks.ts';
import { judge } from './judge.ts';
import { readPage } from './reading.ts';
import type { Task } from './task.ts';
import type { Trip } from './trip.ts';

/** Why a page that once passed no longer does, if so. The hook sees it as its own URL's, with that URL's `meta`. */
async function faultOf(task: Task, url: string, answer: Answer, hook: Hooks['extract']): Promise<string | undefined> {
  const { runtime, run, job, settings } = task;
  const idem_key = keyOf(run.name, { url, variant: '' });
  const [stored] = hook ? await runtime.patiently(() => runtime.store.results.byKeys(run.id, [idem_key], false)) : [];
  const claim = { idem_key, attempts: 0, meta: stored?.meta ?? null, depth: Infinity, request: null, session: null };
  return (await readPage({ job: { ...job, url }, run, claim, settings, finalUrl: url, answer, earlier: null }, hook))
    .invalid;
}

/** Probes an open breaker with a page that is known to work. That tells a bad host from bad pages, at no URL's cost. */
export async function askWitness(task: Task, trip: Trip, url: string, hooks: Hooks): Promise<void> {
  const { settings } = task;
  const step = await follow(
    trip,
    plainGet(url, { read: settings.store === 'status' ? 'head' : 'whole', polite: true }),
  );
  const { outcome, permit, request } = step;
  try {
    // Only the run's own breaker asks what the page says, and a page that is not rendered cannot tell.
    const reads = permit.forRun && !settings.render;
    const arrived = outcome.type === 'answer' && isSuccess(outcome.status);
    const invalid = reads && arrived ? await faultOf(task, url, outcome, hooks.extract) : undefined;
    const tell = reads ? undefined : () => ({ run: null });
    await judge(trip, step, { invalid, credentials: hasCredentials(request.headers), tell });
  } catch (error) {
    task.runtime.gate.release(permit).catch(() => {});
    throw error;
  }
}
