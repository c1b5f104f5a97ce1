import type { ExportRow } from '@steadfetch/formats';
import type { RunRow, Store } from '@steadfetch/store';
import { type ChangeCounts, caveatOf, compare, countChanges, goneRows } from '../export/changes.ts';
import { changedItemRows } from '../export/export.ts';

export interface ChangeSummary {
  /** The name of the run that it is compared with. */
  earlier: string | null;
  counts: ChangeCounts;
  caveat: string | null;
  /** The first of the pages that are gone or unlisted. */
  gone: ExportRow[];
}

/** What `export --changed` would write, in figures. */
export async function summariseChanges(store: Store, name: string, mostGone: number): Promise<ChangeSummary> {
  const comparison = await compare(store, name);
  const counts = await countChanges(store, comparison);
  const gone: ExportRow[] = [];
  const missing = counts.gone + counts.unlisted;
  for await (const row of missing > 0 ? goneRows(store, comparison, {}) : [])
    if (row.change !== 'moved' && gone.push(row) >= Math.min(mostGone, missing)) break;
  const earlier = comparison.run.options.since ?? null;
  return { earlier, counts, caveat: caveatOf(comparison, counts.unreached), gone };
}

export interface ItemChanges {
  counts: Record<'new' | 'changed' | 'gone', number>;
  /** The first of each kind. */
  rows: ExportRow[];
}

/** What `export --changed --rows LIST --key KEY` would write, in figures. It reads the whole run. */
export async function summariseItemChanges(
  store: Store,
  { id, name }: RunRow,
  { list, key }: { list: string; key: string[] },
  mostOfEach: number,
): Promise<ItemChanges> {
  const counts = { new: 0, changed: 0, gone: 0 };
  const rows: ExportRow[] = [];
  for await (const row of changedItemRows({ store, id, name }, list, key))
    if (++counts[row.change as keyof typeof counts] <= mostOfEach) rows.push({ ...row, page_data: undefined });
  return { counts, rows };
}
