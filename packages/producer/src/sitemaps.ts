import { withoutWww } from '@steadfetch/config';
import { hostOf, InputError, type UrlRecord } from '@steadfetch/core';
import { type Entry, readSitemap, toEntry } from '@steadfetch/formats';
import type { ListedRecord } from '@steadfetch/store';

type Sitemap = Extract<Entry, { type: 'sitemap' }>;
export type Listed = Exclude<Entry, Sitemap>;
/** Gives the body, and the URL that it came from in the end. */
export type GetDocument = (record: UrlRecord) => Promise<{ url: string; body: Buffer }>;

/** The protocol has one level of index; some sites use two or three. */
const DEEPEST = 5;
const MOST_SITEMAPS = 100_000;

/**
 * What a sitemap lists takes its record's fields, and on its origin its headers. Where the input's credentials must not
 * follow, it is marked with the input's origin.
 */
function inheritFrom({ url, headers, listedBy, ...fields }: ListedRecord): (entry: Entry) => Entry {
  const origin = `${new URL(url).origin}/`;
  const input = listedBy ?? origin;
  const staysWithin = (listed: string): boolean =>
    listed.startsWith(input) ||
    (withoutWww(hostOf(listed)) === withoutWww(hostOf(input)) &&
      (listed.startsWith('https:') || input.startsWith('http:')));
  const inherit = <Own extends UrlRecord>(own: Own): Own => ({
    ...fields,
    ...(headers && own.url.startsWith(origin) && { headers }),
    ...(!staysWithin(own.url) && { listedBy: input }),
    ...own,
  });
  return (entry) => {
    if (entry.type === 'record') return { ...entry, record: inherit(entry.record), inSitemap: true };
    return entry.type === 'sitemap' ? inherit(entry) : entry;
  };
}

/** Null in place of an `InputError`. */
const unlessUnreadable = <Value>(reading: Promise<Value>): Promise<Value | null> =>
  reading.catch((error) => (error instanceof InputError ? null : Promise.reject(error)));

/** What `sitemap:https://example.com/` stands for: that page if it is a sitemap or a feed, else the site's sitemaps. */
async function* readSite(record: UrlRecord, place: string, get: GetDocument): AsyncGenerator<Entry[]> {
  const front = await unlessUnreadable(get(record));
  const listed = front && readSitemap(front.body, front.url)[Symbol.asyncIterator]();
  const first = listed && (await unlessUnreadable(listed.next()));
  if (first) {
    for (let batch = first; !batch.done; batch = await listed.next()) yield batch.value;
    return;
  }
  const robots = await unlessUnreadable(get({ ...record, url: `${record.url}robots.txt` }));
  const lines = robots?.body.toString().matchAll(/^[ \t\ufeff]*sitemap[ \t]*:[ \t]*([^\s#]+)/gim) ?? [];
  const named = Array.from(lines, ([, url = '']) => URL.parse(url, robots?.url)?.href ?? url);
  yield (named.length > 0 ? named : [`${record.url}sitemap.xml`]).map((url) => toEntry(`sitemap:${url}`, place));
}

/**
 * Replaces each sitemap among the entries by the URLs that it lists and that are `wanted`. Each is fetched once, and one
 * that cannot be had is rejected.
 */
export function expandSitemaps(
  source: AsyncIterable<Entry[]>,
  get: GetDocument,
  wanted: (url: string) => boolean,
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
      const isSite = depth === 0 && url === `${new URL(url).origin}/`;
      const found = isSite ? null : await get(record);
      yield* walk(found ? readSitemap(found.body, found.url) : readSite(record, place, get), depth + 1, record);
      await onTried(url, true);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      await onTried(url, false);
      yield [{ type: 'rejected', place, why: error.message, text: '', meta: {} }];
    }
  }

  async function* walk(batches: AsyncIterable<Entry[]>, depth: number, parent?: UrlRecord): AsyncGenerator<Listed[]> {
    for await (const listed of batches) {
      const entries = parent
        ? listed.filter((entry) => entry.type !== 'record' || wanted(entry.record.url)).map(inheritFrom(parent))
        : listed;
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
