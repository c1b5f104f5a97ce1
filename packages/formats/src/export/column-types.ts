import type { Json } from '@steadfetch/core';

export type Scalar = 'boolean' | 'integer' | 'double' | 'text' | 'timestamp';

/** What a column holds. It is `null` until it has a value, and `null[]` while its lists have no item. */
export type ColumnType = 'null' | Scalar | `${'null' | Scalar}[]` | 'json';

export const isList = (type: ColumnType): boolean => type.endsWith('[]');
export const itemType = (list: ColumnType): ColumnType => list.slice(0, -2) as ColumnType;
const isNested = (type: ColumnType): boolean => type === 'json' || isList(type);
const isNumber = (type: ColumnType): boolean => type === 'integer' || type === 'double';

/** The narrowest type that holds the values of both. Text holds anything, as a cell of CSV does. */
export function widen(a: ColumnType, b: ColumnType): ColumnType {
  if (a === b || b === 'null') return a;
  if (a === 'null') return b;
  if (isNumber(a) && isNumber(b)) return 'double';
  if (isList(a) && isList(b)) return `${widen(itemType(a), itemType(b))}[]` as ColumnType;
  return isNested(a) && isNested(b) ? 'json' : 'text';
}

/** Text is never taken for a number or a date: `007` and `1.50` must come back as they were. */
export function typeOf(value: Json | undefined): ColumnType {
  if (value === null || value === undefined) return 'null';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'double';
  if (!Array.isArray(value) || value.some((item) => typeof item === 'object' && item !== null)) return 'json';
  return `${value.map(typeOf).reduce(widen, 'null')}[]` as ColumnType;
}
