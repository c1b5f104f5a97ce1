import type { ExportRow } from '@steadfetch/formats';
import type { Store } from '@steadfetch/store';
import { type ChangeCounts, caveatOf, compare, countChanges, goneRows } from '../export/changes.ts';

export interface ChangeSummary {
  /** The name of the run that it is compared with. */
  earlier: string | null;
  counts: ChangeCounts;
  caveat: string | null;
  /** The first of the pages that are gone. */
  gone: ExportRow[];
}

/** What `export --changed` would write, in figures. */
export async function summariseChanges(store: Store, name: string, mostGone: number): Promise<ChangeSummary> {
  const comparison = await compare(store, name);
  const counts = await countChanges(store, comparison);
  const gone: ExportRow[] = [];
  for await (const row of counts.gone > 0 ? goneRows(store, comparison, {}) : [])
    if (gone.push(row) >= Math.min(mostGone, counts.gone)) break;
  return { earlier: comparison.earlier?.name ?? null, counts, caveat: caveatOf(comparison, counts.unsure), gone };
}
