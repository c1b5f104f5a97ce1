// Says what came of an operator's action, in the same words for the command line and the dashboard.
import type { Scope, Steered } from '@steadfetch/core';
import type { Store } from '@steadfetch/store';
import { hostPattern } from './filters.ts';
import { rowOf } from './status.ts';

function nameOf(scope: Scope): string {
  if ('all' in scope) return 'all runs';
  return 'host' in scope ? `host ${hostPattern(scope.host)}` : Object.entries(scope).flat().join(' ');
}

const stateOf = async (store: Store, run: string): Promise<string> =>
  `run ${run} is ${(await rowOf(store, run)).state}`;

export async function pauseNotice(store: Store, scope: Scope, { changed }: Steered): Promise<string> {
  if (changed) return `Paused ${nameOf(scope)}.`;
  return 'run' in scope ? `Nothing changed: ${await stateOf(store, scope.run)}.` : `Already paused: ${nameOf(scope)}.`;
}

/** The caller shows the obstacles after it. */
export async function resumeNotice(store: Store, scope: Scope, { changed, obstacles }: Steered): Promise<string> {
  const name = nameOf(scope);
  if (obstacles)
    return changed ? `Lifted the pause of ${name}, but work is still held back.` : `Could not resume ${name}.`;
  if (changed) return `Resumed ${name}.`;
  if ('run' in scope) return `Nothing changed: ${await stateOf(store, scope.run)}.`;
  return `No operator had paused ${name}.${'host' in scope ? '' : ' Refused exits will be tried again.'}`;
}

export async function cancelNotice(store: Store, run: string, skipped: number, host?: string): Promise<string> {
  const where = host === undefined ? '' : ` on ${host}`;
  if (skipped === 0) return `No URL was pending${where}, so none was skipped: ${await stateOf(store, run)}.`;
  return `Cancelled ${skipped.toLocaleString('en-US')} pending URL${skipped === 1 ? '' : 's'} of run ${run}${where}.`;
}
