import type { Allowance } from '@steadfetch/gate';
import { windowSize } from '@steadfetch/policy';
import type { Entry, Park } from '@steadfetch/store';
import { laneShape } from '@steadfetch/store';
import type { Stoppage, Wait } from './halt.ts';
import type { Task } from './task.ts';

/** A URL that this many workers or browsers have died on fails. */
export const MOST_CRASHES = 10;

/** How often a lane that waits for one of its routes looks for URLs that take another. */
const RECHECK_MS = 2000;

export const parkOf = (task: Task, wait: Wait): Park => ({ lead: 0, version: task.runtime.view.version, ...wait });

/** The window for a host's allowance, with room for the URLs that the controller sends together after a pause. */
export const sizeOf = (
  { concurrency, rate, latency, escorts = 0 }: Allowance,
  latencyMs: number | null = null,
): number =>
  Math.max(Math.min(concurrency, 1 + escorts), windowSize({ concurrency, rate: rate ?? null }, latency ?? latencyMs));

function waiting(task: Task, { host, wait, allowance, unsent }: Extract<Stoppage, { type: 'wait' }>): Entry {
  if (unsent) task.memory.sending = undefined;
  // The lane's other URLs may take other routes, so they get their turn before the lane waits for this one's.
  const mixed = task.run.options.mixedRoutes || task.session !== null;
  const shelve = wait?.cause === 'route' && mixed;
  const parks = wait && (!shelve || task.memory.shelved);
  if (shelve) task.memory.shelved = true;
  const entry = task.entry('return');
  if (!host) return entry;
  const { gate, size } = laneShape(task.run.rules, host);
  const known = allowance ? sizeOf(allowance) : host === task.job.host ? undefined : size;
  return {
    ...entry,
    host,
    host_gate: gate,
    size: known,
    shelve,
    park: parks ? parkOf(task, shelve ? { ...wait, recheck: RECHECK_MS } : wait) : undefined,
  };
}

/** The entry for a job that ends without a request of its own, after doing what that means for the rest of its run. */
export async function stop(task: Task, stoppage: Stoppage): Promise<Entry> {
  const { runtime, run, session, settings, job } = task;
  const { store, gate, log } = runtime;
  const failed = (entry: Entry): Entry =>
    session && task.method !== 'GET'
      ? {
          ...entry,
          ...session.interrupt(`its step ${job.url} failed (${entry.error ?? entry.reason})`, settings, true),
        }
      : entry;

  switch (stoppage.type) {
    case 'wait':
      return waiting(task, stoppage);
    case 'end':
      return failed({ ...task.entry(stoppage.state), ...stoppage.ending });
    case 'interrupt':
      return { ...task.entry('return'), layer: 'proxy', ...session?.interrupt(stoppage.why, settings, false) };
    case 'abandon': {
      const { host, prefix, ending, breaker } = stoppage;
      await runtime.patiently(() => store.ledger.abandon(run.id, host, prefix, ending));
      if (breaker) await gate.abandon(host, breaker);
      return failed({ ...task.entry('failed'), ...ending });
    }
    case 'block': {
      const { block, host, breaker } = stoppage;
      if (host && breaker) await gate.abandon(host, breaker);
      if (await runtime.patiently(() => store.runs.block(run, block)))
        log.warn({ run_id: run.name, reason: block.reason }, 'the run is blocked');
      return task.entry('return');
    }
  }
}
