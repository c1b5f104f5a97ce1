// The columns that `--fields` can take from the `data` of an item's page, and of the page that a row's page was found on.
import type { Json, JsonObject } from '@steadfetch/core';
import type { Column } from './column.ts';
import type { Keys } from './keys.ts';

const FOUND_ON = 'found_on.';

/** The keys that `fields` names as `found_on.NAME`. */
export const foundOnNames = (fields: string[]): string[] =>
  fields.flatMap((name) => (name.startsWith(FOUND_ON) ? [name.slice(FOUND_ON.length)] : []));

/** The key of a page's `data` that a name in `--fields` may stand for. */
export const pageKeyOf = (name: string): string => name.replace(/^(?:page|found_on)\./, '');

const valueIn = (data: JsonObject | undefined, key: string): Json | undefined =>
  data && Object.hasOwn(data, key) ? data[key] : undefined;

/** The column for `found_on.NAME`, and in a table of items for `NAME` or `page.NAME`. Undefined if no page has such a key. */
export function pageColumn(name: string, { data, page }: Keys): Column | undefined {
  const key = pageKeyOf(name);
  const type = (page ?? data).get(key);
  if (type === undefined) return undefined;
  if (name.startsWith(FOUND_ON)) return { name, type, of: (row) => valueIn(row.found_on_data, key) };
  return page && { name, type, of: (row) => valueIn(row.page_data, key) };
}

/** The names that `pageColumn` takes. */
export const pageColumnNames = ({ data, page }: Keys): string[] => [
  ...(page?.keys() ?? []),
  ...[...(page ?? data).keys()].map((key) => FOUND_ON + key),
];
