import { nearest } from '@steadfetch/config';
import { type Json, UsageError } from '@steadfetch/core';
import { LIMITS } from './limits.ts';
import { BODY_FIELDS, type ExportRow, NEWER_FIELDS, OUTCOME_FIELDS } from './result-fields.ts';

/** The keys that a run's `meta` and `data` have. */
export interface Keys {
  meta: string[];
  data: string[];
}

export interface Column {
  name: string;
  of(row: ExportRow): Json | undefined;
}

const GROUPS = ['meta', 'data'] as const;
/** These names always mean the result's own field. */
const RESERVED: readonly string[] = ['url', ...OUTCOME_FIELDS, ...BODY_FIELDS, ...GROUPS];

const field = (key: string, name = key): Column => ({ name, of: (row) => row[key as keyof ExportRow] });
const member = (group: keyof Keys, key: string, name: string): Column => ({
  name,
  of: (row) => (Object.hasOwn(row[group], key) ? row[group][key] : undefined),
});

/** `extracted` are keys of `data` even if no row has them, as where every page failed. */
export async function keysOf(rows: AsyncIterable<ExportRow>, extracted: string[] = []): Promise<Keys> {
  const keys = { meta: new Set<string>(), data: new Set<string>() };
  for await (const row of rows) {
    for (const group of GROUPS) for (const key of Object.keys(row[group])) keys[group].add(key);
    if (keys.meta.size + keys.data.size > LIMITS.columns) {
      throw new UsageError(`meta and data have more than ${LIMITS.columns} keys; export whole records as JSON Lines`);
    }
  }
  return { meta: [...keys.meta], data: [...new Set([...keys.data, ...extracted])] };
}

/** A newer field leaves its bare name to a key of `meta` or `data`. */
const newerName = (key: string, keys: Keys): string =>
  GROUPS.some((group) => keys[group].includes(key)) ? `result.${key}` : key;

/** A column for each key, under its own name unless another column could have that name. */
function spread(group: keyof Keys, keys: Keys): Column[] {
  const qualified = NEWER_FIELDS.map((key) => newerName(key, keys)).filter((name) => name.startsWith('result.'));
  const taken = new Set([...RESERVED, ...keys[group === 'meta' ? 'data' : 'meta'], ...qualified, '']);
  return keys[group].map((key) =>
    member(group, key, taken.has(key) || /^(?:meta|data)\./.test(key) ? `${group}.${key}` : key),
  );
}

function named(name: string, keys: Keys): Column {
  const members = GROUPS.flatMap((group) => keys[group].map((key) => ({ group, key, path: `${group}.${key}` })));
  const exact = members.find(({ path }) => path === name);
  const [match, other] = exact ? [exact] : members.filter(({ key }) => key === name);
  if (other) throw new UsageError(`--fields: "${name}" is in both meta and data; write meta.${name} or data.${name}`);
  if (match) return member(match.group, match.key, name);
  const newer = NEWER_FIELDS.find((key) => name === key || name === `result.${key}`);
  if (newer) return field(newer, name);
  // Where every page failed there is no data, and the fields that a hook would have given are empty, not unknown.
  if (name.startsWith('data.') && keys.data.length === 0) return member('data', name.slice('data.'.length), name);
  const known = [...RESERVED, ...NEWER_FIELDS, ...members.flatMap(({ key, path }) => [key, path])];
  const meant = known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? nearest(name, known);
  const fix = meant ? `did you mean "${meant}"?` : `there are ${known.slice(0, 40).join(', ')}`;
  throw new UsageError(`--fields: there is no field "${name}"; ${fix}`);
}

/** The columns that `fields` names, or by default those of a table. `flat` spreads `meta` and `data` out. */
export async function chooseColumns(fields: string[], flat: boolean, findKeys: () => Promise<Keys>): Promise<Column[]> {
  const names = fields.length > 0 ? fields : ['meta', 'url', 'data', ...OUTCOME_FIELDS];
  const isGroup = (name: string): name is keyof Keys => flat && (name === 'meta' || name === 'data');
  const isField = (name: string): boolean => RESERVED.includes(name) && !isGroup(name);
  const keys = names.every(isField) ? { meta: [], data: [] } : await findKeys();
  const newer = fields.length > 0 ? [] : NEWER_FIELDS.map((key) => field(key, newerName(key, keys)));
  return names
    .flatMap((name) => (isGroup(name) ? spread(name, keys) : isField(name) ? field(name) : named(name, keys)))
    .concat(newer);
}
