import { hrefRule } from '@steadfetch/config';
import { type Json, type Next, parseKeepingDigits, spellingOf } from '@steadfetch/core';
import { select } from '../extract/extract.ts';
import { pointAt } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { resolve, resolveOn } from '../urls.ts';
import { type PageRequest, placeIn, withNextNumber } from './next-request.ts';

/** An API may say that it has no more items with `{}`, `0` or `false`, as well as with an empty list. */
function hasItems(page: Page, rule: string): boolean {
  const values: Json[] = [select(page, [rule])].flat();
  if (!rule.startsWith('/') || values.length !== 1) return values.length > 0;
  const [value] = pointAt(page.json, rule);
  return value === undefined || (value instanceof Object ? Object.keys(value).length > 0 : Boolean(value));
}

/** Whether the rule's `while` lets the chain go on. */
export const hasMore = (page: Page, next: Next): boolean =>
  !('while' in next) || next.while === undefined || (pointAt(page.json, next.while)[0] ?? false) !== false;

/** The page's cursor with all of its digits, or undefined where it has none. A list or an object may be one too. */
function cursorOf(page: Page, pointer: string): Json | undefined {
  const [cursor = null] = pointAt(page.json, pointer);
  if (cursor === null || cursor === '' || typeof cursor === 'boolean') return undefined;
  if (typeof cursor === 'object' && Object.keys(cursor).length === 0) return undefined;
  // Most cursors are plain text, and their page need not be parsed again.
  if (typeof cursor === 'string' && !/^-?\d{16,}$/.test(cursor)) return cursor;
  return pointAt(parseKeepingDigits(page.text ?? page.answer.body.toString()), pointer)[0];
}

const at = (url: URL | null, request?: PageRequest): PageRequest | null => url && { ...request, url: url.href };

/** The request for the next page, where the policy's `next` finds one. `request` is the page's own. */
export function nextByPolicy(page: Page, next: Next, request: PageRequest): PageRequest | null {
  if ('selector' in next) {
    const reference = select(page, hrefRule(next.selector));
    return typeof reference === 'string' && reference !== '' ? at(resolveOn(page, reference)) : null;
  }
  if (!hasMore(page, next)) return null;
  const place = placeIn(request, next);
  if (!('json' in next)) {
    const goesOn = next.until_empty === undefined || hasItems(page, next.until_empty);
    return place && goesOn ? withNextNumber(place, next.step ?? 1) : null;
  }
  const cursor = cursorOf(page, next.json);
  if (cursor === undefined) return null;
  if (place) return place.with(cursor);
  return typeof cursor === 'string' && cursor === spellingOf(cursor) ? at(resolve(cursor, page.url), request) : null;
}
