// Gives the comparison of items a run's copies and results.
import { changedItems, type EarlierPage, type ExportRow } from '@steadfetch/formats';
import type { Copy } from '@steadfetch/store';
import type { ExportedRun } from './join.ts';

async function* earlierPages(
  { store, id }: ExportedRun,
  signal?: AbortSignal,
): AsyncGenerator<EarlierPage<Copy['stored']>> {
  for await (const { url, data, meta, state, position, stored } of store.copies.all(id)) {
    signal?.throwIfAborted();
    const place = position === null ? stored : { run: id, seq: position };
    yield { url, data, meta, run: stored.run, stands: state === 'failed' || state === 'unreached', place };
  }
}

/** How the run's `items` differ from those of its copies. */
export const itemChanges = (
  run: ExportedRun,
  items: AsyncIterable<ExportRow>,
  { list, key, signal }: { list: string; key: string[]; signal?: AbortSignal },
): AsyncIterable<ExportRow> =>
  changedItems({
    list,
    key,
    items,
    earlier: earlierPages(run, signal),
    resultsAt: async (places) => {
      signal?.throwIfAborted();
      return (await run.store.results.stored(places)).map((result) => ({ ...result, run_id: run.name }));
    },
  });
