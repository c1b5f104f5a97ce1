import { rulesOf } from '@steadfetch/config';
import type { ListOptions } from '@steadfetch/core';
import { type ExportRow, readInput, rejectedRow } from '@steadfetch/formats';
import { Additions, findRun } from '@steadfetch/producer';
import type { Store, UrlSet } from '@steadfetch/store';

export interface ExportedRun {
  store: Store;
  id: number;
  name: string;
  /** Only the results of this set are written. It does not apply to `join`. */
  only?: UrlSet;
}

const NO_REQUEST = { url: '', variant: '' };

/** Every row of an input file, in its order, with its own columns and its URL's result. */
export async function* joined(
  { store, id, name }: ExportedRun,
  file: string,
  options: ListOptions,
  bodies: boolean,
): AsyncGenerator<ExportRow> {
  // The run's rules say which URLs have kept their fragments.
  const additions = new Additions(rulesOf((await store.fleet.controls()).policy, await findRun(store, name)));
  // Few rows are looked up at once where each may bring a large body. Data can be large too.
  const batchSize = bodies ? 20 : 200;
  for await (const batch of readInput(file, options)) {
    for (let from = 0; from < batch.length; from += batchSize) {
      const entries = batch.slice(from, from + batchSize);
      const requests = entries.map((entry) => (entry.type === 'record' ? additions.of(entry.record) : NO_REQUEST));
      const results = await store.results.byRequests(id, requests, bodies);
      for (const [i, entry] of entries.entries()) {
        if (entry.type === 'rejected') yield rejectedRow(name, entry.text, entry.why, entry.cells ?? entry.meta);
        else if (entry.type === 'sitemap')
          yield rejectedRow(name, entry.url, 'a sitemap has no result of its own', entry.cells ?? entry.meta ?? {});
        else {
          const { url } = entry.record;
          const meta = entry.cells ?? entry.record.meta ?? {};
          const result = results[i];
          yield result ? { ...result, meta } : rejectedRow(name, url, 'this row is not in the run', meta);
        }
      }
    }
  }
}
