// Reads and sets the place in a request that holds its page's number or cursor.
import {
  isObject,
  type Json,
  type NextPlace,
  numberSpelt,
  parseKeepingDigits,
  spellingOf,
  stringifyExactly,
} from '@steadfetch/core';
import { keysOf, pointAt, storableText } from '../page/json.ts';

/** What a page was asked for with. */
export interface PageRequest {
  url: string;
  body?: string;
  contentType?: string;
}

/** One place in a request. `with` gives null where the place cannot hold the value. */
interface Place {
  value: Json | undefined;
  with(value: Json): PageRequest | null;
}

/** The other fields keep their spelling, which URLSearchParams would change. */
function withField(encoded: string, name: string, value: string): string {
  const pairs = encoded ? encoded.split('&') : [];
  const isOurs = (pair: string): boolean => new URLSearchParams(pair).has(name);
  const place = pairs.findIndex(isOurs);
  const pair = [name, value].map((text) => encodeURIComponent(storableText(text))).join('=');
  return pairs
    .filter((other) => !isOurs(other))
    .toSpliced(place < 0 ? pairs.length : place, 0, pair)
    .join('&');
}

function parameterPlace(request: PageRequest, name: string): Place {
  const { body = '', contentType = 'urlencoded' } = request;
  const inForm = /urlencoded/i.test(contentType) && !/^\s*[[{<]/.test(body) && new URLSearchParams(body).has(name);
  const url = new URL(request.url);
  const fields = inForm ? body : url.search.slice(1);
  return {
    value: new URLSearchParams(fields).get(name),
    with(value) {
      if (typeof value !== 'string' && typeof value !== 'number') return null;
      const changed = withField(fields, name, spellingOf(value));
      return inForm ? { ...request, body: changed } : { ...request, url: Object.assign(url, { search: changed }).href };
    },
  };
}

/** A copy with `value` under `keys`. Objects that are missing on the way are made. */
function withValue(root: Json | undefined, [key, ...rest]: string[], value: Json): Json {
  if (key === undefined) return value;
  if (Array.isArray(root)) return root.map((item, at) => (String(at) === key ? withValue(item, rest, value) : item));
  const object = (isObject(root) ? root : {}) as Record<string, Json>;
  return { ...object, [key]: withValue(Object.hasOwn(object, key) ? object[key] : undefined, rest, value) };
}

function bodyPlace(request: PageRequest, pointer: string): Place {
  const root = parseKeepingDigits(request.body ?? '');
  return {
    value: pointAt(root, pointer)[0],
    with: (value) =>
      root instanceof Object ? { ...request, body: stringifyExactly(withValue(root, keysOf(pointer), value)) } : null,
  };
}

/** Null where the rule names no place, as where its cursor is a URL. */
export function placeIn(request: PageRequest, { param, body }: NextPlace): Place | null {
  if (body !== undefined) return bodyPlace(request, body);
  return param === undefined ? null : parameterPlace(request, param);
}

/** The request with its page's number raised by `step`. A number that was written as text stays text. */
export function withNextNumber(place: Place, step: number): PageRequest | null {
  const current = (place.value ?? '') === '' ? Number(step === 1) : place.value;
  if (typeof current !== 'string' && typeof current !== 'number') return null;
  const digits = spellingOf(current);
  if (!/^-?\d+$/.test(digits)) return null;
  const next = String(BigInt(digits) + BigInt(step));
  return place.with(current === digits ? next : numberSpelt(next));
}
