import { UsageError } from '@steadfetch/core';
import { LIMITS } from '../limits.ts';
import { type ColumnType, typeOf, widen } from './column-types.ts';
import type { ExportRow } from './result-fields.ts';

export const GROUPS = ['meta', 'data'] as const;
export type Group = (typeof GROUPS)[number];

/** The keys that a run's `meta` and `data` have, in the order in which they first appear, each with its type. */
export type Keys = Record<Group, Map<string, ColumnType>> & { was?: Map<string, ColumnType> };

/** `extracted` are keys of `data` even if no row has them, as where every page failed. */
export async function keysOf(
  rows: AsyncIterable<Pick<ExportRow, Group | 'was'>> | Iterable<Pick<ExportRow, Group | 'was'>>,
  extracted: string[] = [],
): Promise<Keys> {
  const keys: Required<Keys> = { meta: new Map(), data: new Map(), was: new Map() };
  for await (const row of rows) {
    for (const group of [...GROUPS, 'was'] as const) {
      for (const [key, value] of Object.entries(row[group] ?? {}))
        keys[group].set(key, widen(keys[group].get(key) ?? 'null', typeOf(value)));
    }
    if (keys.meta.size + keys.data.size > LIMITS.columns) {
      throw new UsageError(`meta and data have more than ${LIMITS.columns} keys; export whole records as JSON Lines`);
    }
  }
  for (const key of extracted) if (!keys.data.has(key)) keys.data.set(key, 'null');
  return keys;
}
