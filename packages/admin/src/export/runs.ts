import { type ExportOptions, NotFoundError } from '@steadfetch/core';
import { isSound } from '@steadfetch/policy';
import { checkMatches, findRun } from '@steadfetch/producer';
import type { Store } from '@steadfetch/store';
import type { ExportedRun } from './join.ts';

const NAMED_RUNS = 10;

/** A run whose own name has a `*` is still found by it. */
export const isPattern = async (store: Store, name: string): Promise<boolean> =>
  String(name).includes('*') && !(await store.runs.find(name));

/** The run with this name, or for a pattern the matching runs that are done and have no problem, oldest first. */
export async function runsToExport(
  store: Store,
  name: string,
  { changed, onWarning: warn }: Pick<ExportOptions, 'changed' | 'onWarning'>,
): Promise<ExportedRun[]> {
  if (!(await isPattern(store, name))) return [{ store, name, id: (await findRun(store, name)).id }];
  await checkMatches(store, name);
  const runs: ExportedRun[] = [];
  const others: string[] = [];
  // Two runs of one series that were compared with the same run both tell what changed after it.
  const lastFrom = new Map<string, string>();
  for await (const run of store.series.all(name, { first: 'oldest' })) {
    if (!isSound(run)) {
      others.push(run.name);
      continue;
    }
    runs.push({ store, id: run.id, name: run.name });
    const { since, sincePattern } = run.options;
    if (!changed || !(since || sincePattern)) continue;
    const start = JSON.stringify([since, sincePattern]);
    const skipped = lastFrom.get(start);
    if (skipped)
      warn?.(
        `${run.name} was not compared with ${skipped}, so a change may be told under both; to compare them: steadfetch fetch --run ${run.name} --since ${skipped}`,
      );
    lastFrom.set(start, run.name);
  }
  const more = others.length > NAMED_RUNS ? ` and ${others.length - NAMED_RUNS} more` : '';
  const named = others.slice(-NAMED_RUNS).join(', ') + more;
  if (runs.length === 0)
    throw new NotFoundError(
      `no run that matches "${name}" is done with no problem (${named}); to export one all the same, give its name`,
    );
  if (others.length > 0) warn?.(`runs that are not done or have a problem are left out: ${named}`);
  return runs;
}
