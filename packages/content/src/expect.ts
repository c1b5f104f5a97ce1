import type { Expect, Json, JsonObject } from '@steadfetch/core';
import { selectOne } from './html/query.ts';
import type { Page } from './page/page.ts';

const each = (value: string | string[] | undefined): string[] => (typeof value === 'string' ? [value] : (value ?? []));
const quote = (text: string): string => JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
const squeeze = (type: string): string => type.toLowerCase().replace(/[\s"]|\*\/\*|\*/g, '');

export function isBlank(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.trim() === '';
  if (Array.isArray(value)) return value.every(isBlank);
  return value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** The first expectation that a page fails, in words. A page that `extract` could not read whole fails too. */
export function unmet(page: Page, expect: Expect, data: JsonObject): string | null {
  const { body } = page.answer;
  const types = each(expect.content_type);
  if (types.length > 0 && !types.some((type) => squeeze(page.contentType ?? '').includes(squeeze(type)))) {
    const actual = page.contentType === null ? 'missing' : quote(page.contentType);
    return `expect.content_type: the Content-Type is ${actual}, not ${types.map(quote).join(' or ')}`;
  }
  if (body.length < (expect.min_bytes ?? 0)) {
    return `expect.min_bytes: the body has ${body.length} bytes, fewer than ${expect.min_bytes}`;
  }
  const holds = (text: string): boolean => (page.text ?? body).includes(text);
  const unwanted = each(expect.not_contains).find(holds);
  if (unwanted !== undefined) return `expect.not_contains: the body contains ${quote(unwanted)}`;
  const lacking = each(expect.contains).find((text) => !holds(text));
  if (lacking !== undefined) return `expect.contains: the body does not contain ${quote(lacking)}`;
  const unmatched = each(expect.selector).find((selector) => !selectOne(page.tree, selector));
  if (page.pastLimit) return page.pastLimit;
  if (unmatched !== undefined) return `expect.selector: no element matches ${quote(unmatched)}`;
  const empty = expect.fields?.find((field) => !Object.hasOwn(data, field) || isBlank(data[field]));
  return empty === undefined ? null : `expect.fields: the field ${quote(empty)} is missing or empty`;
}
