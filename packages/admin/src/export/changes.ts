import type { Change, Result } from '@steadfetch/core';
import type { ExportRow } from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import type { Copy, FoundRun, Store } from '@steadfetch/store';

/** A run whose changes are wanted. */
export interface Comparison {
  run: FoundRun;
}

export interface ChangeCounts extends Record<Change | 'gone' | 'unlisted', number> {
  /** Copies whose URLs the run lacks, and of which it has learnt nothing. */
  unreached: number;
}

/** Results that are looked up at once. Their data may be as large as a page. */
const BATCH = 200;

export const compare = async (store: Store, name: string): Promise<Comparison> => ({ run: await findRun(store, name) });

/** Whether `--changed` writes a result of the run. */
export const differs = ({ change }: ExportRow): boolean =>
  change === 'new' || change === 'changed' || change === 'moved';

/** What a reader of the changes must know that they leave out, given how many copies are `unreached`. */
export function caveatOf({ run }: Comparison, unreached: number): string | null {
  const { since, sincePattern, maxDepth, maxPages } = run.options;
  if (!since && !sincePattern) return `the run "${run.name}" was fetched without --since, so every page is new`;
  if (unreached === 0) return null;
  const caps = [maxDepth !== undefined && '--max-depth', maxPages !== undefined && '--max-pages'].filter(Boolean);
  const cut = caps.length > 0 ? `${caps.join(' or ')} cut it short` : 'it was cut short';
  const why =
    run.state === 'done' ? `${cut}, or its request for them or for what lists them failed` : `it is ${run.state}`;
  return `the run has learnt nothing of ${unreached} of the earlier pages, because ${why}; the next run keeps their copies`;
}

export async function countChanges(store: Store, { run }: Comparison): Promise<ChangeCounts> {
  const [pages, { gone, moved, unlisted, unreached }] = await Promise.all([
    store.changes.count(run),
    store.copies.count(run.id),
  ]);
  return { ...pages, moved, gone, unlisted, unreached };
}

/** The row for a URL that the run lacks. It is the copy's, with what the site said if it was asked. */
function lackingRow({ name }: FoundRun, { idem_key, state, recheck }: Copy, stored: Result): ExportRow {
  // A run of an earlier release called a page gone without asking, and listed its earlier result.
  if (state === 'gone' && !recheck) return stored;
  const outcome =
    state === 'gone' ? ({ state: 'failed', reason: 'http_status' } as const) : ({ state: 'skipped' } as const);
  return { ...stored, run_id: name, idem_key, http_status: null, attempts: 0, ...outcome, ...recheck };
}

async function rowsOf(store: Store, run: FoundRun, copies: Copy[]): Promise<ExportRow[]> {
  const results = await store.results.stored(
    copies.map(({ position, stored }) => (position === null ? stored : { run: run.id, seq: position })),
  );
  return results.map((result, index) => {
    const copy = copies[index] as Copy;
    const change = copy.state as 'gone' | 'moved' | 'unlisted';
    const row = copy.position === null ? lackingRow(run, copy, result) : result;
    return { ...row, data: copy.data, was: copy.data, changed: change === 'moved' || null, change };
  });
}

/**
 * The changes that no result of the run shows: pages that are gone or unlisted, and those that have moved and that the
 * run did not reach. Each has the data that it last had, so that a reader can tell what to remove.
 */
export async function* goneRows(
  store: Store,
  comparison: Comparison,
  { signal, onWarning }: { signal?: AbortSignal; onWarning?: (message: string) => void },
): AsyncGenerator<ExportRow> {
  const { run } = comparison;
  const batch: Copy[] = [];
  let unreached = 0;
  for await (const copy of store.copies.all(run.id, ['gone', 'moved', 'unlisted', 'unreached'])) {
    signal?.throwIfAborted();
    if (copy.state === 'unreached') unreached++;
    else if (copy.state !== 'moved' || copy.position === null) batch.push(copy);
    if (batch.length === BATCH) yield* await rowsOf(store, run, batch.splice(0));
  }
  yield* await rowsOf(store, run, batch);
  const caveat = caveatOf(comparison, unreached);
  if (caveat) onWarning?.(caveat);
}
