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
  if (!since) return sincePattern ? [`No earlier run is done and matches ${sincePattern}, so every page is new.`] : [];
  const comparison = await compare(store, run_id);
  if (atOnce && total + (comparison.earlier?.total ?? 0) > MOST_COUNTED_AT_ONCE)
    return [`What has changed since ${since}: ${commandLine('export', run_id, '--changed')}`];
  const counts = await countChanges(store, comparison);
  const parts = (['new', 'changed', 'gone'] as const).map((change) => `${count(counts[change])} ${change}`);
  const caveat = caveatOf(comparison, counts.unsure);
  return [`Since ${since}: ${parts.join(', ')}, ${count(counts.same)} the same.${caveat ? `\nNote: ${caveat}.` : ''}`];
}
