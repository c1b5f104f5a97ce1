import { type ExportRow, inBatches } from '@steadfetch/formats';
import type { Store } from '@steadfetch/store';

/** The rows whose pages are looked up at once. */
const BATCH = 500;

/** Gives each row the keys `names` of the `data` of the page that it was found on. */
export async function* withFoundOn(
  rows: AsyncIterable<ExportRow>,
  store: Store,
  names: string[],
): AsyncGenerator<ExportRow> {
  for await (const batch of inBatches(rows, BATCH)) {
    const found = await store.crawls.related.foundOnData(
      batch.flatMap((row) => row.idem_key ?? []),
      names,
    );
    for (const row of batch) yield { ...row, found_on_data: found.get(row.idem_key ?? '') };
  }
}
