import { nearest } from '@steadfetch/config';
import { type Json, type Result, type ResultState, UsageError } from '@steadfetch/core';
import { LIMITS } from './limits.ts';

/** A result, or a row of an input that was rejected. */
export type ExportRow = Omit<Result, 'state' | 'idem_key'> & {
  state: ResultState | 'rejected';
  idem_key: string | null;
};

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
const OUTCOME = [
  'state',
  'reason',
  'error',
  'http_status',
  'final_url',
  'content_type',
  'attempts',
  'changed',
  'fetched_at',
  'run_id',
  'idem_key',
] as const;
export const BODY_FIELDS: readonly string[] = ['body', 'body_base64'];
const RESULT_FIELDS: readonly string[] = ['url', ...OUTCOME, ...BODY_FIELDS, ...GROUPS];

const field = (name: string): Column => ({ name, of: (row) => row[name as keyof ExportRow] });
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

/** A column for each key, under its own name unless another column could have that name. */
function spread(group: keyof Keys, keys: Keys): Column[] {
  const taken = new Set([...RESULT_FIELDS, ...keys[group === 'meta' ? 'data' : 'meta'], '']);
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
  // Where every page failed there is no data, and the fields that a hook would have given are empty, not unknown.
  if (name.startsWith('data.') && keys.data.length === 0) return member('data', name.slice('data.'.length), name);
  const known = [...RESULT_FIELDS, ...members.flatMap(({ key, path }) => [key, path])];
  const meant = known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? nearest(name, known);
  const fix = meant ? `did you mean "${meant}"?` : `there are ${known.slice(0, 40).join(', ')}`;
  throw new UsageError(`--fields: there is no field "${name}"; ${fix}`);
}

/** The columns that `fields` names, or by default those of a table. `flat` spreads `meta` and `data` out. */
export async function chooseColumns(fields: string[], flat: boolean, findKeys: () => Promise<Keys>): Promise<Column[]> {
  const names = fields.length > 0 ? fields : ['meta', 'url', 'data', ...OUTCOME];
  const isGroup = (name: string): name is keyof Keys => flat && (name === 'meta' || name === 'data');
  const isField = (name: string): boolean => RESULT_FIELDS.includes(name) && !isGroup(name);
  const keys = names.every(isField) ? { meta: [], data: [] } : await findKeys();
  return names.flatMap((name) =>
    isGroup(name) ? spread(name, keys) : isField(name) ? field(name) : named(name, keys),
  );
}
