// The identity that `--key` gives an item.
import { type Json, UsageError } from '@steadfetch/core';
import { suggestion } from './columns.ts';
import { DigestSet } from './digest-set.ts';
import { GROUPS } from './keys.ts';
import type { ExportRow } from './result-fields.ts';

export type Item = Pick<ExportRow, 'data' | 'meta' | 'page_url'>;
type Items = AsyncIterable<ExportRow>;

const MOST_SUGGESTED = 200;

/** A name means what it does in `--fields`: a field of the item, a key of `meta`, or `page_url`. */
function lookUp(item: Item, name: string): Json | undefined {
  for (const group of ['data', 'meta'] as const) if (Object.hasOwn(item[group], name)) return item[group][name];
  for (const group of GROUPS) {
    const key = name.slice(group.length + 1);
    if (name.startsWith(`${group}.`) && Object.hasOwn(item[group], key)) return item[group][key];
  }
  return name === 'page_url' ? item.page_url : undefined;
}

/** As in a table's cell, the number 7 and the text "7" are one value. It is empty where the item has none. */
function partOf(item: Item, name: string): string {
  const value = lookUp(item, name) ?? '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Null for an item that has a value in none of the fields. */
export function keyOf(item: Item, fields: string[]): string | null {
  const parts = fields.map((name) => partOf(item, name));
  return parts.some(Boolean) ? JSON.stringify(parts) : null;
}

/** Leaves out each item whose key an earlier one has. Items with no key all stay, as nothing says that they are copies. */
export async function* firstOfEachKey(items: Items, fields: string[]): Items {
  const seen = new DigestSet();
  for await (const item of items) {
    const key = keyOf(item, fields);
    if (key === null || seen.add(key)) yield item;
  }
}

/** Refuses a field in which no item has a value. It reads only until each field has been seen. */
export async function checkKey(items: Items, fields: string[]): Promise<void> {
  let missing = fields;
  const known = new Set<string>();
  for await (const item of items) {
    missing = missing.filter((name) => partOf(item, name) === '');
    if (missing.length === 0) return;
    if (known.size < MOST_SUGGESTED) for (const name of Object.keys(item.data)) known.add(name);
  }
  // A run with no items says nothing about their fields.
  if (known.size === 0) return;
  checkKeyNames(missing, [...known]);
  throw new UsageError(`--key: "${missing[0]}" is empty in every item; mend its rule, or choose another field`);
}

/** Refuses a field that is not among the `known` ones. */
export function checkKeyNames(fields: string[], known: string[]): void {
  const unknown = fields.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`--key: no item has the field "${unknown}"; ${suggestion(unknown, known)}`);
}
