import { Page, select } from '@steadfetch/content';
import type { Json } from '@steadfetch/core';
import { DigestSet, type ExportRow, inBatches } from '@steadfetch/formats';
import type { Store } from '@steadfetch/store';

const CANONICAL = 'link[rel~="canonical" i]@href';
/** The bound keeps the search linear on a page of tags that never close. */
const LIKELY_CANONICAL = /<link\s[^<>]{0,2000}canonical[^<>]{0,70000}>/gi;
/** The rows whose requests are looked up at once. */
const BATCH = 500;

/** The URL that a page's first canonical link names, without its fragment. */
function canonicalOf({ body, content_type }: ExportRow, url: string): string | undefined {
  // Parsing is slow, so it stops after the last such link, which is nearly always in the head.
  const last = [...(body?.matchAll(LIKELY_CANONICAL) ?? [])].at(-1);
  if (!body || !last || !/html|^$/i.test(content_type ?? '')) return undefined;
  const head = Buffer.from(body.slice(0, last.index + last[0].length));
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  const link = select(new Page(url, { type: 'answer', status: 200, headers, body: head }, 'utf-8'), CANONICAL);
  return typeof link === 'string' ? URL.parse(link, url)?.href.split('#', 1)[0] : undefined;
}

function hasValue(value: Json): boolean {
  if (typeof value === 'string') return value.trim() !== '';
  return value !== null && (typeof value !== 'object' || Object.values(value).some(hasValue));
}

/** The pages that an export has met, by each trait that would make a later page their copy. */
class SeenPages {
  readonly #traits = new DigestSet();

  /** Notes a page, and returns whether it is a copy of an earlier one. `variant` is undefined unless it came by GET. */
  add(row: ExportRow, variant: string | undefined): boolean {
    const url = row.final_url ?? row.url;
    const body = row.body_base64 ?? row.body;
    const data = hasValue(row.data) ? JSON.stringify(row.data) : undefined;
    // Some sites name their home page as every page's canonical, so such a link counts only between pages with equal data.
    const canonical = data && canonicalOf(row, url);
    const joined =
      data !== undefined &&
      (this.#traits.has(`canonical ${url} ${data}`) ||
        (canonical !== undefined && this.#traits.has(`url ${canonical} ${data}`)));
    if (data && body) this.#traits.add(`url ${url} ${data}`);
    const shared = [
      // A GET with other headers or another route may get another language or price.
      variant !== undefined && `get ${url} ${variant}`,
      // An empty body, as of a HEAD or a 204, says nothing about which page it is.
      body === null ? data && `data ${data}` : body && `body ${body}`,
      canonical && `canonical ${canonical} ${data}`,
    ].filter((trait) => trait && !this.#traits.add(trait));
    return joined || shared.length > 0;
  }
}

/** Leaves out each page that is a copy of an earlier one, and says how many those were. Other results all stay. */
export async function* unique(
  rows: AsyncIterable<ExportRow>,
  store: Store,
  warn?: (message: string) => void,
): AsyncGenerator<ExportRow> {
  const seen = new SeenPages();
  let copies = 0;
  for await (const batch of inBatches(rows, BATCH)) {
    const details = await store.pageDetails(batch.flatMap((row) => row.idem_key ?? []));
    for (const row of batch) {
      const request = details.get(row.idem_key ?? '');
      if (row.state === 'ok' && seen.add(row, request?.is_get ? request.variant : undefined)) copies++;
      else yield row;
    }
  }
  if (copies > 0) warn?.(`--unique left out ${copies} ${copies === 1 ? 'copy' : 'copies'} of earlier pages`);
}
