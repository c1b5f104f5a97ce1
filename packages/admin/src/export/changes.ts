import { type Change, NotFoundError } from '@steadfetch/core';
import type { ExportRow } from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import type { FoundRun, Store } from '@steadfetch/store';

/** A run, and the earlier one that it is compared with. */
export interface Comparison {
  run: FoundRun;
  /** Null where there is none, or it has been pruned. */
  earlier: FoundRun | null;
  /** Why a URL that the run lacks may still exist. Null where such a URL is gone. */
  doubt: string | null;
}

export interface ChangeCounts extends Record<Change | 'gone', number> {
  /** Pages of the earlier run that this one lacks, but that may still exist. */
  unsure: number;
}

/** Results that are looked up at once. Their data may be as large as a page. */
const BATCH = 200;

async function doubtOf(store: Store, { id, state }: FoundRun): Promise<string | null> {
  if (state !== 'done') return `the run is ${state}`;
  const { failed, cancelled, unreadSitemaps, capped } = await store.changes.unfetched(id);
  if (capped) return '--max-pages or --max-depth cut the run short';
  if (cancelled > 0) return 'some of its URLs were cancelled';
  if (unreadSitemaps > 0) return 'one of its sitemaps could not be read';
  return failed > 0 ? `${failed} of its URLs failed with something other than a 404 or 410` : null;
}

export async function compare(store: Store, name: string): Promise<Comparison> {
  const run = await findRun(store, name);
  const earlier = run.options.since ? await store.runs.find(run.options.since) : null;
  if (earlier?.pruning !== false) return { run, earlier: null, doubt: null };
  return { run, earlier, doubt: await doubtOf(store, run) };
}

/** What a reader of the changes must know that they leave out, given how many pages are `unsure`. */
export function caveatOf({ run, earlier, doubt }: Comparison, unsure: number): string | null {
  const { since, sincePattern } = run.options;
  if (!since && !sincePattern) return `the run "${run.name}" was fetched without --since, so every page is new`;
  if (since && !earlier) return `the run "${since}" has been pruned, so nothing can be listed as gone`;
  if (unsure === 0) return null;
  return `this run did not reach ${unsure} of the pages of "${since}"; they do not count as gone, because ${doubt}`;
}

export async function countChanges(store: Store, { run, earlier, doubt }: Comparison): Promise<ChangeCounts> {
  const counts = { ...(await store.changes.count(run)), gone: 0, unsure: 0 };
  for await (const pages of earlier ? store.changes.missing(earlier, run.name) : [])
    for (const { later } of pages) counts[later === null && doubt ? 'unsure' : 'gone']++;
  return counts;
}

/** The pages that are gone, each with the data that it last had, so that a reader can tell what to remove. */
export async function* goneRows(
  store: Store,
  comparison: Comparison,
  { signal, onWarning }: { signal?: AbortSignal; onWarning?: (message: string) => void },
): AsyncGenerator<ExportRow> {
  const { run, earlier, doubt } = comparison;
  const lookUp = async (id: number, keys: (string | null)[]): Promise<Map<string | null, ExportRow>> => {
    const results = await store.results.byKeys(
      id,
      keys.filter((key) => key !== null),
      false,
    );
    return new Map(results.map((result) => [result.idem_key, result]));
  };
  let unsure = 0;
  for await (const missing of earlier ? store.changes.missing(earlier, run.name) : []) {
    signal?.throwIfAborted();
    const gone = missing.filter(({ later }) => later !== null || !doubt);
    unsure += missing.length - gone.length;
    while (earlier && gone.length > 0) {
      const pages = gone.splice(0, BATCH);
      const before = await lookUp(
        earlier.id,
        pages.map((page) => page.earlier),
      );
      const now = await lookUp(
        run.id,
        pages.map((page) => page.later),
      );
      for (const page of pages) {
        const last = before.get(page.earlier);
        if (!last) throw new NotFoundError(`the run "${earlier.name}" was pruned during the export`);
        yield { ...(now.get(page.later) ?? last), data: last.data, changed: null, change: 'gone' };
      }
    }
  }
  const caveat = caveatOf(comparison, unsure);
  if (caveat) onWarning?.(caveat);
}
