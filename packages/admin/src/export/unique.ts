import { Page, select } from '@steadfetch/content';
import { DigestSet, type ExportRow } from '@steadfetch/formats';

const CANONICAL = 'link[rel~="canonical" i]@href';
/** The bound keeps the search linear on a page of tags that never close. */
const LIKELY_CANONICAL = /<link\s[^<>]{0,2000}canonical[^<>]{0,70000}>/gi;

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

/** Leaves out each page whose final URL, canonical link or body is that of an earlier one. Other results all stay. */
export async function* unique(rows: AsyncIterable<ExportRow>): AsyncGenerator<ExportRow> {
  // Final URLs and canonical links share a set, so that a page and a copy that names it are one, in either order.
  const [urls, bodies] = [new DigestSet(), new DigestSet()];
  for await (const row of rows) {
    if (row.state !== 'ok') {
      yield row;
      continue;
    }
    const url = row.final_url ?? row.url;
    const canonical = canonicalOf(row, url) ?? url;
    // An empty body, as of a HEAD or a 204, says nothing about which page it is.
    const body = row.body_base64 ?? row.body;
    const firsts = [urls.add(url), canonical === url || urls.add(canonical), !body || bodies.add(body)];
    if (firsts.every(Boolean)) yield row;
  }
}
