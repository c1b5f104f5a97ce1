import { InputError, type UrlRecord } from '@steadfetch/core';
import { type Entry, readSitemap } from '@steadfetch/formats';

type Sitemap = Extract<Entry, { type: 'sitemap' }>;
export type Listed = Exclude<Entry, Sitemap>;
/** Gives the body, and the URL that it came from in the end. */
export type GetDocument = (record: UrlRecord) => Promise<{ url: string; body: Buffer }>;

/** The protocol has one level of index; some sites use two or three. */
const DEEPEST = 5;
const MOST_SITEMAPS = 100_000;

/** What a sitemap lists takes its record's fields, and on its origin its headers. */
function heirOf({ url, headers, ...fields }: UrlRecord): (entry: Entry) => Entry {
  const origin = `${new URL(url).origin}/`;
  const inherit = <Own extends UrlRecord>(own: Own): Own => ({
    ...fields,
    ...(headers && own.url.startsWith(origin) && { headers }),
    ...own,
  });
  return (entry) => {
    if (entry.type === 'record') return { ...entry, record: inherit(entry.record) };
    return entry.type === 'sitemap' ? inherit(entry) : entry;
  };
}

/** Replaces each sitemap among the entries by what it lists, fetching each one once. One that cannot be had is rejected. */
export function expandSitemaps(
  source: AsyncIterable<Entry[]>,
  get: GetDocument,
  onTried: (url: string, read: boolean) => Promise<void>,
): AsyncGenerator<Listed[]> {
  const seen = new Set<string>();

  async function* open({ type: _, place, cells: __, ...record }: Sitemap, depth: number): AsyncGenerator<Listed[]> {
    const { url } = record;
    if (seen.has(url)) return;
    try {
      if (depth >= DEEPEST)
        throw new InputError(`${url} is inside more than ${DEEPEST} sitemap indexes, which is the limit`);
      if (seen.size >= MOST_SITEMAPS)
        throw new InputError(`${url} is past the limit of ${MOST_SITEMAPS} sitemaps in one input`);
      seen.add(url);
      const found = await get(record);
      yield* walk(readSitemap(found.body, found.url), depth + 1, record);
      await onTried(url, true);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      await onTried(url, false);
      yield [{ type: 'rejected', place, why: error.message, text: '', meta: {} }];
    }
  }

  async function* walk(batches: AsyncIterable<Entry[]>, depth: number, parent?: UrlRecord): AsyncGenerator<Listed[]> {
    for await (const listed of batches) {
      const entries = parent ? listed.map(heirOf(parent)) : listed;
      let from = 0;
      for (const [i, entry] of entries.entries()) {
        if (entry.type !== 'sitemap') continue;
        yield entries.slice(from, i) as Listed[];
        yield* open(entry, depth);
        from = i + 1;
      }
      yield entries.slice(from) as Listed[];
    }
  }

  return walk(source, 0);
}
