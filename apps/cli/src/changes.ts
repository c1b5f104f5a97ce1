import { caveatOf, compare, countChanges } from '@steadfetch/admin';
import type { Status } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import { commandLine, count } from './print.ts';

/** Counting reads every page of both runs, and a plain `status` must answer at once however large they are. */
const MOST_COUNTED_AT_ONCE = 20_000;

/** The summary's section on how a run with `--since` differs from the earlier one. `atOnce` skips a long count. */
export async function changesSection(client: Client, { run_id, total }: Status, atOnce: boolean): Promise<string[]> {
  const { store } = client.context;
  const { since, sincePattern } = (await store.runs.find(run_id))?.options ?? {};
  if (!since && !sincePattern) return [];
  const comparison = await compare(store, run_id);
  const earlier = since ?? sincePattern;
  if (atOnce && total + ((since && (await store.runs.find(since))?.total) || 0) > MOST_COUNTED_AT_ONCE)
    return [`What has changed since ${earlier}: ${commandLine('export', run_id, '--changed')}`];
  const { same, unreached, ...counts } = await countChanges(store, comparison);
  const { new: _, ...compared } = counts;
  if (!since && same + unreached === 0 && !Object.values(compared).some(Boolean))
    return [`No earlier run is done and matches ${sincePattern}, so every page is new.`];
  const rare = (['moved', 'unlisted'] as const).filter((change) => counts[change] > 0);
  const parts = (['new', 'changed', 'gone', ...rare] as const).map((change) => `${count(counts[change])} ${change}`);
  const caveat = caveatOf(comparison, unreached);
  return [
    `Since ${earlier}: ${parts.join(', ')}, ${count(same)} the same. These are counts of pages.${caveat ? `\nNote: ${caveat}.` : ''}`,
  ];
}

/** What to do with the changes of a run whose data was extracted again. Null if no later night will build on them. */
export async function changesAdvice(client: Client, { run_id, state, problems }: Status): Promise<string | null> {
  const { store } = client.context;
  const run = await store.runs.find(run_id);
  const { since, sincePattern } = run?.options ?? {};
  if (!run || (!since && !sincePattern) || state !== 'done' || problems.length > 0) return null;
  const newest = sincePattern ? (await store.series.sound(sincePattern, { first: 'newest' }).next()).value : null;
  if (newest && newest.id > run.id)
    return `The next night will be compared with the later run ${newest.name}, so this run's changes may have been told already.`;
  const next = sincePattern ? 'The next night' : 'A night that names it in --since';
  return `${next} will be compared with this run and will not tell its changes, so export them now: ${commandLine('export', run_id, '--changed', '--out', 'changes.csv')}`;
}
