import {
  type CrawlOptions,
  type FoundLink,
  type FoundLinks,
  namesView,
  type Settings,
  type UrlRecord,
  withoutAnchor,
} from '@steadfetch/core';
import { select } from '../extract/extract.ts';
import { textOf } from '../html/text.ts';
import { attributeOf, type Element } from '../html/tree.ts';
import { storableText } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { baseOf, escapeBytes, isWeb, resolve, resolveOn } from '../urls.ts';
import { forbidsFollowing, refreshTarget } from './link-directives.ts';
import { isNext, nextInHeader } from './link-header.ts';
import { hasMore, nextByPolicy } from './next-page.ts';

/** As many as a sitemap holds. The next page comes first, so it is never left out. */
export const MAX_LINKS = 50_000;
const MAX_LINK_CHARS = 16_384;
const MAX_TEXT_CHARS = 200;

/** A rule's value that has a space may be prose, unless it begins as only a URL does. */
const REFERENCE = /^(\S+$|https?:\/\/|\.{0,2}\/|\?)/i;

const LINK_ATTRIBUTES: Record<string, string> = { a: 'href', area: 'href', frame: 'src', iframe: 'src' };
const NEXT_ELEMENTS = new Set(['a', 'area', 'link', 'atom:link']);
const FOR_FOLLOWING = new Set([...Object.keys(LINK_ATTRIBUTES), ...NEXT_ELEMENTS, 'meta', 'base']);
const FOR_CHECKING = new Set([...FOR_FOLLOWING, 'img', 'source', 'script']);

/** The URL as the ledger keeps it, or null if it cannot be fetched. */
function plain(url: URL | null): string | null {
  if (!url || !isWeb(url)) return null;
  if (url.username || url.password) Object.assign(url, { username: '', password: '' });
  const href = withoutAnchor(url.href);
  return href.length <= MAX_LINK_CHARS ? href : null;
}

/** Returns a function from a page's references to their URLs. It resolves each once, whatever its anchors. */
function resolverFor(page: Page, elements: Element[]): (reference: string) => string | null {
  const base = elements.find((element) => element.tagName === 'base' && attributeOf(element, 'href') !== undefined);
  const from = { base: baseOf(base && attributeOf(base, 'href'), page.url), encoding: page.encoding };
  const resolved = new Map<string, string | null>();
  return (reference) => {
    // The "#" stays, because a space before it is part of the URL, and a space at the end is not.
    const key = namesView(reference) ? reference : reference.slice(0, reference.indexOf('#') + 1 || undefined);
    let url = resolved.get(key);
    if (url === undefined) {
      url = plain(resolveOn(from, key));
      resolved.set(key, url);
    }
    return url;
  };
}

/** Where an element leads when it is followed. A place on the same page is no link. */
function linksOf(element: Element): string[] {
  const name = element.tagName;
  const isRefresh = name === 'meta' && attributeOf(element, 'http-equiv')?.trim().toLowerCase() === 'refresh';
  const reference = isRefresh
    ? refreshTarget(attributeOf(element, 'content') ?? '')
    : LINK_ATTRIBUTES[name] && attributeOf(element, LINK_ATTRIBUTES[name]);
  return reference && (!reference.startsWith('#') || namesView(reference)) ? [reference] : [];
}

/** The images, scripts and stylesheets that an element loads. */
function resourcesOf(element: Element): string[] {
  if (element.tagName === 'link')
    return /(^|\s)(stylesheet|icon)(\s|$)/i.test(attributeOf(element, 'rel') ?? '')
      ? [attributeOf(element, 'href') ?? '']
      : [];
  if (Object.hasOwn(LINK_ATTRIBUTES, element.tagName)) return [];
  // Each candidate of a srcset is a URL, which may hold commas, and then its width or density.
  const candidates = (attributeOf(element, 'srcset') ?? '').matchAll(/([^\s,](?:\S*[^\s,])?)(?:,|\s[^,]*)?/g);
  return [attributeOf(element, 'src') ?? '', ...Array.from(candidates, ([, url = '']) => url)];
}

function labelOf(element: Element): string {
  const text = element.tagName === 'a' ? textOf(element) : (attributeOf(element, 'alt') ?? '');
  return storableText(
    text
      .slice(0, 10 * MAX_TEXT_CHARS)
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_TEXT_CHARS),
  );
}

const valuesOf = (page: Page, name: string): string[] => [page.answer.headers[name] ?? []].flat();

interface LinkOptions extends Pick<CrawlOptions, 'follow' | 'checkLinks'> {
  /** Links then come with their text, which may say that they sign out. */
  signedIn?: boolean;
  /** What the page was asked for with. A `next` repeats a request that has a method, such as a POST. */
  request?: Pick<UrlRecord, 'url' | 'method' | 'headers' | 'body'>;
}

/** The links of a page, on any host. It depends on nothing but its arguments, and returns plain data. */
export function findLinks(
  page: Page,
  { follow, checkLinks, signedIn, request }: LinkOptions,
  settings: Pick<Settings, 'links' | 'next'>,
): FoundLinks {
  const found = new Map<string, FoundLink>();
  const add = (url: string | null, kind: FoundLink['kind'], element?: Element): FoundLink | undefined => {
    if (!url || (found.size === MAX_LINKS && !found.has(url))) return undefined;
    const link = found.get(url) ?? { url, kind };
    found.set(url, link);
    if (link.kind === 'other') link.kind = kind;
    if (checkLinks && element) link.text ||= labelOf(element);
    return link;
  };
  const isMarkup = page.format !== 'text' && page.utf8?.length;
  const names = checkLinks ? FOR_CHECKING : FOR_FOLLOWING;
  const elements = isMarkup ? page.tags(names) : [];
  const urlOf = resolverFor(page, elements);
  const { next } = settings;
  const rules = follow === 'links' ? settings.links : [];

  const repeats = request?.method !== undefined && next !== null && !('selector' in next);
  // A repeated request is told from a link to the same URL by its method and body, so it stands apart from those.
  const repeated: FoundLink[] = [];
  if (follow && next) {
    const own = repeats
      ? { url: request.url, body: request.body, contentType: request.headers?.['content-type'] }
      : { url: page.url };
    const wanted = nextByPolicy(page, next, own);
    const url = wanted && plain(new URL(wanted.url));
    if (url && repeats) repeated.push({ url, kind: 'cursor', repeats: { body: wanted.body } });
    const link = repeats ? repeated[0] : add(url, 'selector' in next ? 'next' : 'cursor');
    if (link && follow === 'links') link.sameDepth = true;
  }
  const relNext = [
    ...valuesOf(page, 'link')
      .flatMap(nextInHeader)
      .map((target) => ({ url: plain(resolve(target, page.url)), element: undefined })),
    ...elements.flatMap((element) => {
      const href =
        NEXT_ELEMENTS.has(element.tagName) && isNext(attributeOf(element, 'rel')) && attributeOf(element, 'href');
      return href ? [{ url: urlOf(href), element }] : [];
    }),
  ];
  // A selector or a page number replaces rel=next, and so does the cursor of a POST. Under `--follow links`, so do `links` rules.
  const standard = follow === 'next' ? !next || ('json' in next && !repeats && hasMore(page, next)) : rules === null;
  if (standard || checkLinks)
    for (const { url, element } of relNext)
      add(url, !standard ? 'other' : follow === 'next' ? 'next' : 'link', element);

  const gave = (rules ?? []).map((rule): [string, boolean] => {
    const values = [select(page, [rule])]
      .flat()
      .filter((value) => typeof value === 'string' && REFERENCE.test(value.trim()));
    return [rule, values.filter((value) => add(urlOf(String(value)), 'link')).length > 0];
  });

  if (rules === null || checkLinks) {
    const kind = rules === null ? 'link' : 'other';
    for (const target of valuesOf(page, 'refresh').map(refreshTarget))
      if (target) add(plain(resolve(escapeBytes(target), page.url)), kind);
    for (const element of elements) {
      for (const reference of linksOf(element)) add(urlOf(reference), kind, element);
      if (!checkLinks) continue;
      for (const reference of resourcesOf(element)) if (reference.trim()) add(urlOf(reference), 'other', element);
    }
  }
  for (const { url } of relNext) {
    const link = url && found.get(url);
    if (link && link.kind === 'link') link.sameDepth = true;
  }
  for (const element of signedIn ? elements : []) {
    const link = linksOf(element).map((reference) => found.get(urlOf(reference) ?? ''))[0];
    if (link) link.text ||= labelOf(element);
  }
  const offered =
    follow === 'links' && rules ? [...elements.flatMap(linksOf).map(urlOf), ...relNext.map(({ url }) => url)] : [];
  const ruledOut = [...new Set(offered)]
    .filter((url): url is string => url !== null && (found.get(url)?.kind ?? 'other') === 'other')
    .slice(0, MAX_LINKS);
  const nofollow = forbidsFollowing(valuesOf(page, 'x-robots-tag'), elements);
  return { links: [...repeated, ...found.values()], ruledOut, nofollow, rules: Object.fromEntries(gave) };
}
