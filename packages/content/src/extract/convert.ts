// Applies a typed rule's `match` and `as` to one value.
import type { ParsedRule } from '@steadfetch/config';
import type { Json } from '@steadfetch/core';
import type { Page } from '../page/page.ts';
import { isWeb, resolveOn } from '../urls.ts';
import { readCurrency } from '../values/currency.ts';
import { readDate } from '../values/date.ts';
import { readNumber } from '../values/number.ts';

type Conversion = Exclude<ParsedRule, { take: 'each' }>['conversions'][number];

/** A longer text is prose, in which no one number or date is the value. `match` can pick a part of it. */
const MAX_VALUE_CHARS = 1000;

/** The first group, or the whole match of a pattern that has none. Of alternatives, it is the group that took part. */
function matchIn(value: Json, pattern: NonNullable<Conversion['match']>): string | null {
  const matcher = pattern.matcher(typeof value === 'string' ? value : JSON.stringify(value));
  if (!matcher.find()) return null;
  for (let group = 1; group <= matcher.groupCount(); group++) {
    const text = matcher.group(group);
    if (text !== null) return text;
  }
  return matcher.groupCount() === 0 ? matcher.group(0) : '';
}

function fileUrl(page: Page, text: string): string | null {
  const base = page.format === 'text' || page.format === 'binary' ? page.url : page.base;
  const url = resolveOn({ base, encoding: page.encoding }, text);
  return url && isWeb(url) ? Object.assign(url, { username: '', password: '', hash: '' }).href : null;
}

function read(page: Page, value: Json, conversion: Conversion, isForPrograms: boolean): Json {
  const { as, locale = page.locale } = conversion;
  if (typeof value === 'number' && as === 'number') return value;
  if (typeof value !== 'string') return null;
  if (as === 'file') return fileUrl(page, value);
  const text = value.length > MAX_VALUE_CHARS ? value.replace(/\s{2,}/g, '\n') : value;
  if (text.length > MAX_VALUE_CHARS) return null;
  if (as !== 'currency' && !/\p{Nd}/u.test(text)) return null;
  if (as === 'number') return readNumber(text, locale, isForPrograms);
  return as === 'date' ? readDate(text, locale) : readCurrency(text, locale);
}

/**
 * Null stands for a value that is missing, and undefined for one that is there and cannot be read.
 * `isForPrograms` says that a point in the value is a decimal point.
 */
export function convert(page: Page, found: Json, conversion: Conversion, isForPrograms: boolean): Json | undefined {
  const { as, match } = conversion;
  const value = match === undefined || found === null ? found : matchIn(found, match);
  if (as === 'boolean') return value !== null && value !== false && value !== 0;
  if (as === undefined) return value;
  if (value === null || (typeof value === 'string' && value.trim() === '')) return null;
  return read(page, value, conversion, isForPrograms) ?? undefined;
}
