// The shape of a run's data, as an export finds it.
import type { JsonObject } from '@steadfetch/core';
import { type ColumnType, keysOf } from '@steadfetch/formats';
import type { RunRow, Store } from '@steadfetch/store';
import { extractRules } from '../export/extracted.ts';

export interface ItemList {
  name: string;
  items: number;
  fields: string[];
}

/** The lists of objects in a run's data, which `--rows` can take. A list within an item is not one of them. */
export function listsOf({ item_counts }: RunRow): ItemList[] {
  const counted = Object.keys(item_counts);
  const names = counted.filter((key) => key.endsWith('[]')).map((key) => key.slice(0, -2));
  return names
    .filter((name) => !names.some((outer) => name.startsWith(`${outer}.`)))
    .map((name) => ({
      name,
      items: item_counts[`${name}[]`] ?? 0,
      fields: counted.filter((key) => key.startsWith(`${name}[].`)).map((key) => key.slice(`${name}[].`.length)),
    }));
}

/** The types that an export would give the fields of these pages, or of these items of `list`. */
export async function columnTypes(
  store: Store,
  run: RunRow,
  rows: JsonObject[],
  list?: string,
): Promise<Map<string, ColumnType>> {
  const rules = extractRules(run.policy, (await store.fleet.controls()).policy, list);
  return (
    await keysOf(
      rows.map((data) => ({ data, meta: {} })),
      [],
      rules,
    )
  ).data;
}
