import type { Json, ValueType } from '@steadfetch/core';

export type Scalar = 'boolean' | 'integer' | 'double' | 'text' | 'date' | 'timestamp' | 'local timestamp';

/** What a column holds. It is `null` until it has a value, and `null[]` while its lists have no item. */
export type ColumnType = 'null' | Scalar | `${'null' | Scalar}[]` | 'json';

export const isList = (type: ColumnType): boolean => type.endsWith('[]');
export const itemType = (list: ColumnType): ColumnType => list.slice(0, -2) as ColumnType;
const isNested = (type: ColumnType): boolean => type === 'json' || isList(type);
const isNumber = (type: ColumnType): boolean => type === 'integer' || type === 'double';

const isMoment = (type: ColumnType): boolean => type === 'timestamp' || type === 'local timestamp';

/** The narrowest type that holds the values of both. Text holds anything, as a cell of CSV does. */
export function widen(a: ColumnType, b: ColumnType): ColumnType {
  if (a === b || b === 'null') return a;
  if (a === 'null') return b;
  if (isNumber(a) && isNumber(b)) return 'double';
  // A day is its midnight. Times with and without a zone have no type in common but text.
  if (a === 'date' && isMoment(b)) return b;
  if (b === 'date' && isMoment(a)) return a;
  if (isList(a) && isList(b)) return `${widen(itemType(a), itemType(b))}[]` as ColumnType;
  return isNested(a) && isNested(b) ? 'json' : 'text';
}

const ISO_DATE = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(?:\.\d{3})?(Z)?)?$/;

function typeOfDate(text: string): Scalar {
  const [date, time, zone] = ISO_DATE.exec(text) ?? [];
  if (!date || Number.isNaN(Date.parse(text))) return 'text';
  return zone ? 'timestamp' : time ? 'local timestamp' : 'date';
}

/** The type of a typed rule's column, whatever values one run happens to have. */
export const DECLARED_TYPES: Record<ValueType, Scalar> = {
  number: 'double',
  boolean: 'boolean',
  date: 'date',
  currency: 'text',
  file: 'text',
};

/** Text is a date only in a column that is `declared` to hold dates, and never a number: `007` must come back as it was. */
export function typeOf(value: Json | undefined, declared: ColumnType = 'null'): ColumnType {
  if (value === null || value === undefined) return 'null';
  if (typeof value === 'string') return /date|timestamp/.test(declared) ? typeOfDate(value) : 'text';
  if (typeof value === 'boolean') return 'boolean';
  if (typeof value === 'number') return Number.isSafeInteger(value) ? 'integer' : 'double';
  if (!Array.isArray(value) || value.some((item) => typeof item === 'object' && item !== null)) return 'json';
  return `${value.map((item) => typeOf(item, declared)).reduce(widen, 'null')}[]` as ColumnType;
}
