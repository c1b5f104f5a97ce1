import { setTimeout as sleep } from 'node:timers/promises';
import { rulesOf } from '@steadfetch/config';
import { messageOf } from '@steadfetch/core';
import { isSuccess } from '@steadfetch/policy';
import type { RunRow } from '@steadfetch/store';
import type { Context } from './context.ts';
import { pendingOf, rowOf, statusOf } from './status.ts';

const FIRST_POLL_MS = 10;
const LONGEST_POLL_MS = 200;

async function reportStall({ store, env, log }: Context, run: RunRow): Promise<void> {
  const rules = rulesOf((await store.fleet.controls()).policy, run);
  if (!rules.notify) return;
  const { notifyStalled } = await import('@steadfetch/worker');
  const cause = await notifyStalled(rules.notify, await statusOf(store, run.name), rules, env).then(
    (outcome) =>
      outcome.type === 'failure' ? outcome.message : isSuccess(outcome.status) ? null : `HTTP ${outcome.status}`,
    messageOf,
  );
  if (cause) log.warn({ run_id: run.name, event: 'stalled', cause }, 'a notification was not delivered');
}

/** Resolves when a run is no longer running, or has had no worker for `stallMs`. It waits through outages. */
export async function waitFor(context: Context, name: string, stallMs: number, signal: AbortSignal): Promise<RunRow> {
  const { store, postgres } = context;
  let attendedAt = performance.now();
  let pending = 0;
  for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 1.1, LONGEST_POLL_MS)) {
    signal.throwIfAborted();
    const asked = performance.now();
    const run = await postgres.retryUntilAvailable(() => rowOf(store, name), signal);
    if (run.state !== 'running') return run;
    // Nobody's heartbeat gets through an outage, so that is no stall.
    if (run.workers > 0 || performance.now() - asked > 1000) attendedAt = performance.now();
    else if (pendingOf(run) === 0) await postgres.retryUntilAvailable(() => store.runs.finishIfDone(run.id), signal);
    if (run.workers === 0 && performance.now() - attendedAt > stallMs) return reportStall(context, run).then(() => run);
    // As many URLs as are left have ended since the last look, so the end is near.
    if (2 * pendingOf(run) <= pending && pending > 0) pollMs = FIRST_POLL_MS;
    pending = pendingOf(run);
    await sleep(pollMs);
  }
}
