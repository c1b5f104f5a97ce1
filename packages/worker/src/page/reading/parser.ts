// Calls the parser that a policy names on a page.
import { type Page, select } from '@steadfetch/content';
import {
  type ExtractRule,
  filesIn,
  isObject,
  type Json,
  type JsonObject,
  type UrlRecord,
  within,
} from '@steadfetch/core';
import { escapeTemplates, toEntry } from '@steadfetch/formats/entry';
import { explainError, type LoadedHooks, namedHook } from '../../process/named-hooks.ts';
import { type Hook, type ResultFields, resultOf } from './content.ts';

/** One call of a parser, as plain data. */
export interface ParserCall {
  name: string;
  fields: ResultFields;
  seconds: number;
}

/** As many as a page's links. */
const MOST_FOLLOWED = 50_000;
/** The same as for a field that a rule gives. */
const MOST_DATA_CHARS = 64 << 20;

export const tooSlow = (seconds: number): string => `it took longer than timeouts.total_seconds (${seconds})`;

/** What a hook returned, as it will be stored, or else why it cannot be. With `undefined` the rules' data stays. */
function dataOf(value: unknown, extracted: JsonObject): JsonObject | string {
  if (value instanceof Map || value instanceof Set) return 'it must return a plain object, not a Map or a Set';
  if (typeof value === 'object' && value !== null && 'next' in value && typeof value.next === 'function')
    return 'it must return an object, and cannot be a generator';
  const json = JSON.stringify(value === undefined ? extracted : (value ?? {})) ?? 'null';
  if (json.length > MOST_DATA_CHARS) return 'it returned over 64 MiB of data';
  if (json.startsWith('{')) return JSON.parse(json);
  const kind = Array.isArray(value) ? 'an array' : `a ${typeof value}`;
  return `it must return an object, such as { items: ... }, and returned ${kind}`;
}

/** The page's data, or why the hook gave none. */
async function dataFrom(
  call: () => unknown,
  extracted: JsonObject,
  seconds: number,
  explain: (error: unknown) => string,
): Promise<JsonObject | string> {
  try {
    const returning = call();
    if (returning instanceof Promise && !(await within(seconds * 1000, returning))) return tooSlow(seconds);
    return dataOf(await returning, extracted);
  } catch (error) {
    return explain(error);
  }
}

/** Null for what a page may well offer but cannot be fetched. A record that is written wrongly throws. */
function recordOf(target: unknown, page: Page): UrlRecord | null {
  if (target === null || target === undefined) return null;
  if (Array.isArray(target)) throw new Error('page.follow takes one URL or record; call it for each item of a list');
  const given = (typeof target !== 'object' || target instanceof URL ? { url: target } : target) as { url: unknown };
  if (given.url === null) return null;
  if (typeof given.url !== 'string' && !(given.url instanceof URL))
    throw new Error('page.follow takes a URL, or a record that has a url');
  const base = page.format === 'text' || page.format === 'binary' ? page.url : page.base;
  const url = URL.canParse(String(given.url), base) ? new URL(given.url, base) : null;
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  const entry = toEntry(
    { ...given, url: escapeTemplates(Object.assign(url, { username: '', password: '' }).href) },
    '',
  );
  if (entry.type === 'rejected') throw new Error(`page.follow: ${entry.why}`);
  return entry.type === 'record' ? entry.record : null;
}

/** The fields of `data` that have one of these values. Those of a list's items are named like `items[].day`. */
function fieldsHolding(values: Set<Json>, data: JsonObject): string[] {
  const names = new Set<string>();
  const visit = (object: JsonObject, list?: string): void => {
    for (const [name, value] of Object.entries(object)) {
      if (values.has(value)) names.add(list === undefined ? name : `${list}[].${name}`);
      if (!Array.isArray(value)) continue;
      for (const item of value)
        if (isObject(item)) visit(item as JsonObject, list === undefined ? name : `${list}.${name}`);
    }
  };
  if (values.size > 0) visit(data);
  return [...names];
}

export function parserHook({ named, file }: LoadedHooks, { name, fields, seconds }: ParserCall): Hook {
  const parser = namedHook(named, name);
  return async (page, extracted) => {
    const followed: UrlRecord[] = [];
    const follow = (target: unknown): void => {
      const record = recordOf(target, page);
      // The copy keeps a `meta` as it is now, in case the parser changes that object for its next call.
      if (record && followed.push(JSON.parse(JSON.stringify(record))) > MOST_FOLLOWED)
        throw new Error(`page.follow was called more than ${MOST_FOLLOWED} times for one page`);
    };
    const files: string[][] = [];
    const selectNotingFiles = (rule: ExtractRule, field?: unknown): Json => {
      // As the callback of `map`, it gets an index in place of a name.
      const value = select(page, rule, typeof field === 'string' ? field : undefined);
      files.push(filesIn(value, rule));
      return value;
    };
    const dates = new Set<Json>();
    page.dates = dates;
    const given = { ...resultOf(fields, page, extracted), select: selectNotingFiles, follow };
    const explain = (error: unknown): string => explainError(error, file);
    const data = await dataFrom(() => parser(given), extracted, seconds, explain);
    if (typeof data === 'string') return { type: 'unreadable', why: `the parser ${name} failed: ${data}` };
    return { type: 'data', data, followed, files: files.flat(), dateFields: fieldsHolding(dates, data) };
  };
}
