import type { NextCursor } from '@steadfetch/core';
import { pointAt, storableText } from './json.ts';
import { isNext, nextInHeader } from './link-header.ts';
import type { Page } from './page.ts';
import { scan } from './scan.ts';
import { baseOf, isWeb, resolve } from './urls.ts';

/** As many as a sitemap holds. The next page comes first, so it is never left out. */
export const MAX_LINKS = 50_000;
const MAX_LINK_CHARS = 16_384;

const LINK_ATTRIBUTES = new Map([
  ['a', 'href'],
  ['area', 'href'],
  ['frame', 'src'],
  ['iframe', 'src'],
]);
const NEXT_ELEMENTS = new Set(['a', 'area', 'link', 'atom:link']);

/** The http(s) URLs that a page leads to, on any host: normalised, each once, without fragment or userinfo. */
export function findLinks(page: Page, follow: 'links' | 'next', cursor: NextCursor | null): string[] {
  const found = new Set<string>();
  const add = (references: Iterable<string>, base: string): void => {
    for (const reference of references) {
      if (found.size === MAX_LINKS) return;
      const url = resolve(reference, base);
      if (!url || !isWeb(url)) continue;
      if (url.username || url.password) Object.assign(url, { username: '', password: '' });
      const [href = ''] = url.href.split('#', 1);
      if (href.length <= MAX_LINK_CHARS) found.add(href);
    }
  };
  add([page.answer.headers.link ?? []].flat().flatMap(nextInHeader), page.url);
  if (cursor) add(nextByCursor(page, cursor), page.url);
  const { next, others, base } = inMarkup(page, follow);
  add(next, base);
  add(others, base);
  return [...found];
}

function nextByCursor(page: Page, { json, param }: NextCursor): string[] {
  const [value] = pointAt(page.json, json);
  if (typeof value !== 'number' && (typeof value !== 'string' || value === '')) return [];
  if (param === undefined) return typeof value === 'string' ? [value] : [];
  // The other parameters keep their spelling, which URLSearchParams would change.
  const url = new URL(page.url);
  const pairs = url.search ? url.search.slice(1).split('&') : [];
  const isCursor = (pair: string): boolean => new URLSearchParams(pair).has(param);
  const place = pairs.findIndex(isCursor);
  const pair = [param, String(value)].map((text) => encodeURIComponent(storableText(text))).join('=');
  url.search = pairs
    .filter((other) => !isCursor(other))
    .toSpliced(place < 0 ? pairs.length : place, 0, pair)
    .join('&');
  return [url.href];
}

/** Links need no tree, and a scan is several times faster than building one. */
function inMarkup(page: Page, follow: 'links' | 'next'): { next: Set<string>; others: Set<string>; base: string } {
  const [next, others] = [new Set<string>(), new Set<string>()];
  let base: string | undefined;
  const onopentag = (name: string, attributes: Record<string, string>): void => {
    const { href, rel } = attributes;
    if (name === 'base') base ??= href;
    if (href && NEXT_ELEMENTS.has(name) && isNext(rel) && next.size < MAX_LINKS) next.add(href);
    const attribute = follow === 'links' && LINK_ATTRIBUTES.get(name);
    const reference = attribute ? attributes[attribute] : undefined;
    // Fragments go first, so that a long table of contents counts as one link.
    if (reference && others.size < MAX_LINKS) others.add(reference.split('#', 1)[0] ?? '');
  };
  if (page.format !== 'text' && page.text) scan(page.text, page.format, { onopentag });
  return { next, others, base: baseOf(base, page.url) };
}
