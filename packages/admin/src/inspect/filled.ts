import { isObject, type JsonObject } from '@steadfetch/core';

/** How many of the pages, or of the items, have a value for a field. That of an item is named as in `items.price`. */
export interface Filled {
  field: string;
  filled: number;
  of: number;
  unit: 'page' | 'item';
}

export const hasValue = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : (value ?? '') !== '');

function countIn(rows: JsonObject[], unit: Filled['unit'], prefix = ''): Filled[] {
  const counts = new Map<string, number>();
  for (const [field, value] of rows.flatMap((row) => Object.entries(row)))
    counts.set(field, (counts.get(field) ?? 0) + Number(hasValue(value)));
  return [...counts].map(([field, filled]) => ({ field: prefix + field, filled, of: rows.length, unit }));
}

/** Each field of the pages, followed by the fields of its items. */
export const countFilled = (pages: JsonObject[]): Filled[] =>
  countIn(pages, 'page').flatMap((count) => {
    const items = pages.map((data) => data[count.field]).flatMap((list) => (Array.isArray(list) ? list : []));
    return [count, ...countIn(items.filter(isObject) as JsonObject[], 'item', `${count.field}.`)];
  });
