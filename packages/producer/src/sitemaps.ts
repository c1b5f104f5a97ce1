import { type Entry, readSitemap } from '@steadfetch/formats';
import { InputError } from '@steadfetch/policy';

type Sitemap = Extract<Entry, { type: 'sitemap' }>;
export type Listed = Exclude<Entry, Sitemap>;
export type GetDocument = (url: string, headers?: Record<string, string>) => Promise<Buffer>;

/** The protocol has one level of index; some sites use two or three. */
const DEEPEST = 5;
const MOST_SITEMAPS = 100_000;

/** Replaces each sitemap among the entries by what it lists, fetching each one once. One that cannot be had is rejected. */
export function expandSitemaps(source: AsyncIterable<Entry[]>, get: GetDocument): AsyncGenerator<Listed[]> {
  const seen = new Set<string>();

  async function* open({ url, place, headers }: Sitemap, depth: number): AsyncGenerator<Listed[]> {
    if (seen.has(url)) return;
    try {
      if (depth >= DEEPEST)
        throw new InputError(`${url} is inside more than ${DEEPEST} sitemap indexes, which is the limit`);
      if (seen.size >= MOST_SITEMAPS)
        throw new InputError(`${url} is past the limit of ${MOST_SITEMAPS} sitemaps in one input`);
      seen.add(url);
      yield* walk(readSitemap(await get(url, headers), url), depth + 1, { origin: new URL(url).origin, headers });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      yield [{ type: 'rejected', place, why: error.message, text: '', meta: {} }];
    }
  }

  async function* walk(
    batches: AsyncIterable<Entry[]>,
    depth: number,
    parent?: { origin: string; headers?: Record<string, string> },
  ): AsyncGenerator<Listed[]> {
    for await (const entries of batches) {
      let from = 0;
      for (const [i, entry] of entries.entries()) {
        if (entry.type !== 'sitemap') continue;
        yield entries.slice(from, i) as Listed[];
        const inherited = parent && entry.url.startsWith(`${parent.origin}/`) ? parent.headers : undefined;
        yield* open({ ...entry, headers: entry.headers ?? inherited }, depth);
        from = i + 1;
      }
      yield entries.slice(from) as Listed[];
    }
  }

  return walk(source, 0);
}
