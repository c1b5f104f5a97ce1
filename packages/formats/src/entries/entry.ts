import { bigintsAsText, isObject, type JsonObject, type UrlRecord, VARIABLE, withoutFragment } from '@steadfetch/core';
import { inMib, LIMITS } from '../limits.ts';
import { parseUrl, shown, trim } from '../url.ts';
import { isAbsent, objectIn, REQUEST_FIELDS, type RequestField, setField } from './fields.ts';

/**
 * One item of an input. `place` says where it stands, such as `urls.csv:12`. Where a table has columns
 * such as `priority`, `cells` is its `meta` with those among them.
 */
export type Entry = { place: string; cells?: JsonObject } & (
  | {
      type: 'record';
      record: UrlRecord;
      /** What its sitemap or feed says of its last change. */
      lastmod?: string;
      /** A sitemap that was fetched lists it. */
      inSitemap?: true;
    }
  | { type: 'rejected'; why: string; text: string; meta: JsonObject }
  | ({ type: 'sitemap' } & UrlRecord)
);

/** A record whose parts have been told apart, but not yet checked. */
export interface Draft {
  url: string;
  fields?: Partial<Record<RequestField, unknown>>;
  meta?: JsonObject;
}

/** A file may leave out the scheme, and a table may have columns that only happen to bear a field's name. */
export type Source = 'caller' | 'file' | 'table';

export const rejected = (place: string, why: string, text = '', meta: JsonObject = {}): Entry => ({
  type: 'rejected',
  place,
  why,
  text: shown(text),
  meta,
});

export const fieldNamed = (name: string): RequestField | undefined => {
  const plain = trim(name).toLowerCase().replace(/[ -]/, '_');
  return REQUEST_FIELDS.find((field) => field === plain);
};

const NOT_FILLED_IN = "has a ${NAME}, which only a policy fills in; move it to the policy's";
const hasVariable = (text: string): boolean => text.search(VARIABLE) >= 0;

/** A site may leave a template's `${id}` in a URL. That names no variable of the user's, so it is escaped and not rejected. */
export const escapeTemplates = (url: string): string => url.replaceAll('${', '$$%7B');

export function fromDraft({ url, fields, meta }: Draft, place: string, source: Source): Entry {
  if (hasVariable(url)) return rejected(place, `url ${NOT_FILLED_IN} query`, url, meta);
  const prefix = /^\s*sitemap:/i.exec(url)?.[0];
  const address = parseUrl(prefix ? url.slice(prefix.length) : url, source !== 'caller');
  if (typeof address === 'string') return rejected(place, address, url, meta);
  const record: UrlRecord = { url: address.url };
  if (address.authorization) record.headers = { authorization: address.authorization };
  for (const field of fields ? REQUEST_FIELDS : []) {
    const value = fields?.[field];
    if (isAbsent(value)) continue;
    const why =
      field === 'body' && source === 'table' && isAbsent(fields?.method)
        ? 'body is what a request sends, and needs a method such as POST'
        : setField(record, field, value, source === 'table');
    if (!why) continue;
    const fix =
      source === 'table' ? `; if the column is your own data, rename it (my_${field}) to keep it in meta` : '';
    return rejected(place, why + fix, url, meta);
  }
  const unfilled = Object.entries(record.headers ?? {}).find(([, value]) => hasVariable(value));
  if (unfilled) return rejected(place, `the header ${unfilled[0]} ${NOT_FILLED_IN} headers`, url, meta);
  if (meta) record.meta = meta;
  if (!prefix) return { type: 'record', record, place };
  return record.method || record.body !== undefined
    ? rejected(place, 'a sitemap is read with GET, and takes no method or body', url, meta)
    : { type: 'sitemap', ...record, url: withoutFragment(record.url), place };
}

/** What is left of `room` after a value, roughly as JSON. Throws a reason, which also ends a cycle. */
function measure(value: unknown, room: number, depth: number, parsed: boolean): number {
  if (depth > LIMITS.nesting) throw new RangeError(`is nested more than ${LIMITS.nesting} levels deep`);
  if (parsed && Number.isInteger(value) && !Number.isSafeInteger(value) && Math.abs(value as number) < 1e21)
    throw new RangeError('holds a whole number with more digits than JavaScript keeps; make it a bigint or a string');
  let left = room - (typeof value === 'string' ? value.length : 0) - 2;
  if (left < 0) throw new RangeError(`makes the record larger than ${inMib(LIMITS.record)}`);
  if (ArrayBuffer.isView(value)) throw new RangeError('holds bytes; make them a string');
  if (Array.isArray(value)) for (const item of value) left = measure(item, left, depth + 1, parsed);
  else if (isObject(value)) for (const key in value) left = measure(value[key], left - key.length, depth + 1, parsed);
  return left;
}

/** `parsed` says that its digits were read by another program, which may have rounded them. */
export function sizeProblem(value: Record<string, unknown>, parsed = false): string | undefined {
  let room: number = LIMITS.record;
  for (const key in value) {
    try {
      room = measure(value[key], room - key.length, 1, parsed);
    } catch (error) {
      return `${shown(key)} ${(error as RangeError).message}`;
    }
  }
  return undefined;
}

/** A URL or a record object. `urlKey` is a key that stands in for `url`. */
export function fromValue(value: unknown, place: string, source: Source, urlKey?: string): Entry {
  if (typeof value === 'string' || value instanceof URL) return fromDraft({ url: String(value) }, place, source);
  if (!isObject(value)) return rejected(place, 'expected a URL, or an object with a url');
  const keys = Object.keys(value);
  const keyNamed = (name: string): string | undefined => keys.find((key) => trim(key).toLowerCase() === name);
  const [ownKey, metaKey] = [(urlKey && keyNamed(trim(urlKey).toLowerCase())) || keyNamed('url'), keyNamed('meta')];
  const given = ownKey === undefined ? undefined : value[ownKey];
  const url = typeof given === 'string' || given instanceof URL ? String(given) : undefined;
  let why = sizeProblem(value, source === 'caller');
  if (why) return rejected(place, why, url);

  const fields: Draft['fields'] = {};
  const others: [string, unknown][] = [];
  for (const key of keys) {
    if (key === ownKey || key === metaKey) continue;
    const field = fieldNamed(key);
    const content = field === 'body' ? value[key] : bigintsAsText(value[key]);
    if (key.toLowerCase() === ownKey?.toLowerCase()) why = 'url is given twice';
    else if (!field) others.push([key, content]);
    else if (field in fields) why = `${field} is given twice`;
    else fields[field] = content;
  }
  const typed = metaKey === undefined ? undefined : bigintsAsText(value[metaKey]);
  const inner = typeof typed === 'string' ? objectIn(typed) : typed;
  if (isObject(inner)) {
    const twice = others.find(([key, other]) => Object.hasOwn(inner, key) && inner[key] !== other);
    if (twice) why = `${shown(twice[0])} is given both in meta and beside it; rename one`;
    why ??= inner === typed ? undefined : sizeProblem({ meta: inner });
    if (!why) for (const pair of Object.entries(inner)) others.push(pair);
  } else if (!isAbsent(typed)) why = 'meta must be an object';
  const meta = others.length > 0 ? (Object.fromEntries(others) as JsonObject) : undefined;

  if (url === undefined) {
    const list = keys.find((key) => Array.isArray(value[key]));
    const other = source === 'caller' ? '' : '; if another key holds it, name that with --url-column';
    const fix = list === undefined ? other : `${other}; if "${shown(list)}" is the list, give that array alone`;
    return rejected(place, isAbsent(given) ? `url is missing${fix}` : 'url must be text', '', meta);
  }
  return why ? rejected(place, why, url, meta) : fromDraft({ url, fields, meta }, place, source);
}

/** One URL, `sitemap:URL` or record object from the library, the API or an argument. */
export const toEntry = (value: unknown, place: string): Entry => fromValue(value, place, 'caller');
