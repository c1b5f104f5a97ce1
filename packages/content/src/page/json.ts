import type { Json } from '@steadfetch/core';
import { PastLimit } from '../html/tree.ts';

/** `JSON.stringify` and Postgres both recurse, and fail some thousands of levels down. */
export const MAX_JSON_DEPTH = 200;
const INDEX = /^(0|[1-9]\d*)$/;

/** Integers that a double would round, such as 64-bit ids and cursors, become strings. */
export function parseJson(text: string): Json | undefined {
  try {
    const value = JSON.parse(text);
    return /[[:,]\s*-?\d{16}/.test(text) ? JSON.parse(quoteLargeIntegers(text)) : value;
  } catch {
    return undefined;
  }
}

function quoteLargeIntegers(json: string): string {
  let inString = false;
  return json.replace(/\\.|"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
  });
}

export const keysOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));

/** One step of a pointer. */
export function pointAtKey(value: Json, key: string, wildcards: boolean): Json[] {
  if (!Array.isArray(value)) return value instanceof Object && Object.hasOwn(value, key) ? [value[key] ?? null] : [];
  if (wildcards && key === '*') return value;
  return INDEX.test(key) ? value.slice(Number(key), Number(key) + 1) : [];
}

/** What a JSON pointer (RFC 6901) points at. With `wildcards`, a `*` stands for every item of an array. */
export function pointAt(root: Json | undefined, pointer: string, wildcards = false): Json[] {
  let values = root === undefined ? [] : [root];
  for (const key of keysOf(pointer)) values = values.flatMap((value) => pointAtKey(value, key, wildcards));
  return values;
}

export const storableText = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '\ufffd');

/** A copy that Postgres accepts as jsonb. */
export function storable(value: Json, depth = 0): Json {
  if (typeof value === 'string') return storableText(value);
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_JSON_DEPTH)
    throw new PastLimit(`a value is nested over ${MAX_JSON_DEPTH} levels deep; point at a part of it`);
  if (Array.isArray(value)) return value.map((item) => storable(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [storableText(key), storable(item, depth + 1)]));
}
