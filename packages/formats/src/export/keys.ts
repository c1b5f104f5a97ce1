import { type ExtractRule, UsageError } from '@steadfetch/core';
import { LIMITS } from '../limits.ts';
import { type ColumnType, DECLARED_TYPES, typeOf, widen } from './column-types.ts';
import type { ExportRow } from './result-fields.ts';

export const GROUPS = ['meta', 'data'] as const;
export type Group = (typeof GROUPS)[number];

/** The keys that a run's `meta` and `data` have, in the order in which they first appear, each with its type. */
export type Keys = Record<Group, Map<string, ColumnType>> & {
  was?: Map<string, ColumnType>;
  /** Where the rows are items, the keys of their pages' `data`. */
  page?: Map<string, ColumnType>;
};

function declaredType(rule: ExtractRule): ColumnType {
  const [inner, listed] = Array.isArray(rule) ? [rule[0], true] : [rule, false];
  if (typeof inner === 'string' || !('from' in inner) || !inner.as) return 'null';
  return listed || Array.isArray(inner.from) ? `${DECLARED_TYPES[inner.as]}[]` : DECLARED_TYPES[inner.as];
}

/** The types that typed rules give their fields. A field may have a rule in each of several targets. */
function declaredTypes(rules: [name: string, rule: ExtractRule][]): Map<string, ColumnType> {
  const types = new Map<string, ColumnType>();
  for (const [name, rule] of rules) types.set(name, widen(types.get(name) ?? 'null', declaredType(rule)));
  return types;
}

/** `extracted` are keys of `data` even if no row has them, as where every page failed. `rules` give them types. */
export async function keysOf(
  rows: AsyncIterable<Pick<ExportRow, Group | 'was'>> | Iterable<Pick<ExportRow, Group | 'was'>>,
  extracted: string[] = [],
  rules: [name: string, rule: ExtractRule][] = [],
): Promise<Keys> {
  const declared = declaredTypes(rules);
  const keys: Required<Omit<Keys, 'page'>> = { meta: new Map(), data: new Map(), was: new Map() };
  for await (const row of rows) {
    for (const group of [...GROUPS, 'was'] as const) {
      for (const [key, value] of Object.entries(row[group] ?? {})) {
        const type = keys[group].get(key) ?? (group === 'meta' ? undefined : declared.get(key)) ?? 'null';
        keys[group].set(key, widen(type, typeOf(value, type)));
      }
    }
    if (keys.meta.size + keys.data.size > LIMITS.columns) {
      throw new UsageError(`meta and data have more than ${LIMITS.columns} keys; export whole records as JSON Lines`);
    }
  }
  for (const key of extracted) if (!keys.data.has(key)) keys.data.set(key, declared.get(key) ?? 'null');
  return keys;
}
