import { hrefRule } from '@steadfetch/config';
import type { Json, Next } from '@steadfetch/core';
import { select } from '../extract/extract.ts';
import { pointAt, storableText } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { resolve, resolveOn } from '../urls.ts';

/** The other parameters keep their spelling, which URLSearchParams would change. */
function withParam(pageUrl: string, param: string, value: string): URL {
  const url = new URL(pageUrl);
  const pairs = url.search ? url.search.slice(1).split('&') : [];
  const isOurs = (pair: string): boolean => new URLSearchParams(pair).has(param);
  const place = pairs.findIndex(isOurs);
  const pair = [param, value].map((text) => encodeURIComponent(storableText(text))).join('=');
  url.search = pairs
    .filter((other) => !isOurs(other))
    .toSpliced(place < 0 ? pairs.length : place, 0, pair)
    .join('&');
  return url;
}

/** An API may say that it has no more items with `{}`, `0` or `false`, as well as with an empty list. */
function hasItems(page: Page, rule: string): boolean {
  const values: Json[] = [select(page, [rule])].flat();
  if (!rule.startsWith('/') || values.length !== 1) return values.length > 0;
  const [value] = pointAt(page.json, rule);
  return value === undefined || (value instanceof Object ? Object.keys(value).length > 0 : Boolean(value));
}

/** The next page, where the policy's `next` finds one. */
export function nextByPolicy(page: Page, next: Next): URL | null {
  if ('selector' in next) {
    const reference = select(page, hrefRule(next.selector));
    return typeof reference === 'string' && reference !== '' ? resolveOn(page, reference) : null;
  }
  if ('until_empty' in next) {
    const { param, step = 1 } = next;
    const number = new URL(page.url).searchParams.get(param) || (step === 1 ? '1' : '0');
    if (!/^-?\d+$/.test(number) || !hasItems(page, next.until_empty)) return null;
    return withParam(page.url, param, String(BigInt(number) + BigInt(step)));
  }
  const [cursor] = pointAt(page.json, next.json);
  if (typeof cursor !== 'number' && (typeof cursor !== 'string' || cursor === '')) return null;
  if (next.param !== undefined) return withParam(page.url, next.param, String(cursor));
  return typeof cursor === 'string' ? resolve(cursor, page.url) : null;
}
