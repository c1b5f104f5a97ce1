// JSON may hold integers that a double would round, such as 64-bit ids. They are read as bigints, and keep their digits.
import { randomUUID } from 'node:crypto';
import type { Json } from './records.ts';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.e+-]*/gi;
/** Node 20's JSON can neither read nor write a number's digits, so they pass through it as a string with this prefix. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(-?\\d[\\d.eE+-]*)"`, 'g');

export const isLongInteger = (number: string): boolean =>
  /^-?[1-9]\d{15,}$/.test(number) && !Number.isSafeInteger(Number(number));

/** As `JSON.parse`, but a long integer becomes a bigint. */
export function parseExactly(text: string): unknown {
  const marked = /\d{16}/.test(text)
    ? text.replace(STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${MARK}${token}"` : token))
    : text;
  if (marked.length === text.length) return JSON.parse(text);
  return JSON.parse(marked, (_, value) =>
    typeof value === 'string' && value.startsWith(MARK) ? BigInt(value.slice(MARK.length)) : value,
  );
}

/** As `JSON.parse`, but a number that would come back with other digits is kept as it is written, for `stringifyExactly`. */
export function parseKeepingDigits(text: string): Json | undefined {
  const keep = (token: string): string =>
    token.startsWith('"') || String(Number(token)) === token ? token : `"${MARK}${token}"`;
  try {
    return JSON.parse(text.replace(STRING_OR_NUMBER, keep));
  } catch {
    return undefined;
  }
}

/** A number from `parseKeepingDigits` as it was written, or a string as it is. */
export const spellingOf = (value: string | number): string => String(value).replace(MARK, '');

/** The value that `stringifyExactly` writes as a number with these digits. */
export const numberSpelt = (digits: string): string => MARK + digits;

const quoting = (value: unknown, prefix: string): string =>
  JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? `${prefix}${inner}` : inner));

/** As `JSON.stringify`, but a bigint is written as a number. */
export const stringifyExactly = (value: unknown): string => quoting(value, MARK).replace(MARKED, '$1');

const holdsBigint = (value: unknown): boolean =>
  typeof value === 'bigint' || (typeof value === 'object' && value !== null && Object.values(value).some(holdsBigint));

/** The value with each bigint as text, which is how a result can hold it. */
export const bigintsAsText = (value: unknown): unknown => (holdsBigint(value) ? JSON.parse(quoting(value, '')) : value);
