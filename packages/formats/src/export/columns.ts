import { nearest } from '@steadfetch/config';
import { UsageError } from '@steadfetch/core';
import type { Choices } from './choices.ts';
import type { Column } from './column.ts';
import { widen } from './column-types.ts';
import { GROUPS, type Group, type Keys } from './keys.ts';
import { pageColumn, pageColumnNames } from './page-columns.ts';
import { BODY_FIELDS, type ExportRow, FIELD_TYPES, OUTCOME_FIELDS, TRAILING_FIELDS } from './result-fields.ts';

/** Which columns a kind of table has, and who gets a name that several could have. */
interface Layout {
  /** These names always mean the result's own field. */
  reserved: readonly string[];
  /** These fields leave their name to a key of `meta` or `data`, and are then `result.NAME`. */
  yielding: readonly string[];
  /** Without `--fields`, a table has these, and then the `trailing` fields. */
  leading: readonly string[];
  trailing: readonly string[];
}

function layoutOf({ rows, files, changed }: Choices): Layout {
  const file = files === undefined ? [] : ['file'];
  const fixed = ['url', ...OUTCOME_FIELDS, ...BODY_FIELDS];
  if (rows === undefined) {
    const trailing = [...TRAILING_FIELDS, ...file];
    const leading = ['meta', 'url', 'data', ...OUTCOME_FIELDS];
    return { reserved: [...fixed, ...GROUPS], yielding: trailing, leading, trailing };
  }
  // An item's `url` or `state` is what its row is about, so no field of the page takes a name from it.
  return {
    reserved: GROUPS,
    yielding: ['page_url', ...fixed, ...TRAILING_FIELDS, ...file],
    leading: ['data', 'meta'],
    trailing: ['page_url', ...(changed ? ['change'] : []), ...file],
  };
}

const field = (key: string, name = key): Column => ({
  name,
  type: FIELD_TYPES[key] ?? 'text',
  of: (row) => row[key as keyof ExportRow],
});

const member = (keys: Keys, group: Group, key: string, name: string): Column => ({
  name,
  type: keys[group].get(key) ?? 'null',
  member: { group, key },
  of: (row) => (Object.hasOwn(row[group], key) ? row[group][key] : undefined),
});

/** DuckDB and most other readers ignore letter case, so to them `State` and `state` are one name. */
const folded = (name: string): string => name.toLowerCase();

const yieldingName = (key: string, keys: Keys): string =>
  GROUPS.some((group) => [...keys[group].keys()].map(folded).includes(key)) ? `result.${key}` : key;

/** Of names that differ only in letter case, the second gets `_2`, as a repeated heading of an input does. */
function numbered(columns: Column[]): Column[] {
  const wanted = new Set(columns.map(({ name }) => folded(name)));
  const given = new Map<string, { first: string; copies: number }>();
  return columns.map((column) => {
    const use = given.get(folded(column.name)) ?? { first: column.name, copies: 1 };
    given.set(folded(column.name), use);
    if (use.first === column.name) return column;
    do use.copies++;
    while (wanted.has(folded(`${column.name}_${use.copies}`)));
    return { ...column, name: `${column.name}_${use.copies}` };
  });
}

/** A column for each key, under its own name unless another column could have that name. */
function spread(group: Group, keys: Keys, { reserved, trailing }: Layout): Column[] {
  const qualified = trailing.map((key) => yieldingName(key, keys)).filter((name) => name.startsWith('result.'));
  const taken = new Set(
    [...reserved, ...keys[group === 'meta' ? 'data' : 'meta'].keys(), ...qualified, ''].map(folded),
  );
  const nameOf = (key: string): string =>
    taken.has(folded(key)) || /^(?:meta|data)\./i.test(key) ? `${group}.${key}` : key;
  return numbered([...keys[group].keys()].map((key) => member(keys, group, key, nameOf(key))));
}

/** Tells apart the names in `--fields` that differ only in letter case, as in `State,state`. */
function distinct(columns: Column[]): Column[] {
  const spellings = new Map<string, Column[]>();
  for (const column of columns)
    spellings.set(folded(column.name), [...(spellings.get(folded(column.name)) ?? []), column]);
  return numbered(
    columns.map((column) => {
      const { name, member: own } = column;
      const rivals = spellings.get(folded(name))?.filter((other) => other.name !== name) ?? [];
      const qualifies = own && rivals.some((other) => other.member?.group !== own.group);
      return qualifies ? { ...column, name: `${own.group}.${own.key}` } : column;
    }),
  );
}

/** The end of a message about a name that is not among the `known` ones. */
export function suggestion(name: string, known: string[]): string {
  const meant = known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? nearest(name, known);
  return meant ? `did you mean "${meant}"?` : `there are ${known.slice(0, 40).join(', ')}`;
}

/** The column `was.NAME`, for a value of the copy's data. A field that only the copies have can be named too. */
function earlierValue(name: string, keys: Keys): Column {
  const key = name.slice('was.'.length);
  const known = [...new Set([...keys.data.keys(), ...(keys.was?.keys() ?? [])])].map((each) => `was.${each}`);
  if (known.length > 0 && !known.includes(name))
    throw new UsageError(`--fields: there is no field "${name}"; ${suggestion(name, known)}`);
  return {
    name,
    type: widen(keys.data.get(key) ?? 'null', keys.was?.get(key) ?? 'null'),
    of: ({ was }) => (was && Object.hasOwn(was, key) ? was[key] : undefined),
  };
}

function named(name: string, keys: Keys, layout: Layout): Column {
  const { reserved, yielding } = layout;
  const members = GROUPS.flatMap((group) =>
    [...keys[group].keys()].map((key) => ({ group, key, path: `${group}.${key}` })),
  );
  const exact = members.find(({ path }) => path === name);
  const [match, other] = exact ? [exact] : members.filter(({ key }) => key === name);
  if (other) throw new UsageError(`--fields: "${name}" is in both meta and data; write meta.${name} or data.${name}`);
  if (match) return member(keys, match.group, match.key, name);
  if (name === 'was') return { ...field(name), type: 'json' };
  if (name.startsWith('was.')) return earlierValue(name, keys);
  const own = [...reserved, ...yielding].find((key) => name === key || name === `result.${key}`);
  if (own) return field(own, name);
  const renamed = GROUPS.flatMap((group) => spread(group, keys, layout)).find((column) => column.name === name);
  if (renamed) return renamed;
  const ofPage = pageColumn(name, keys);
  if (ofPage) return ofPage;
  // Where every page failed there is no data, and the fields that a hook would have given are empty, not unknown.
  if (name.startsWith('data.') && keys.data.size === 0) return member(keys, 'data', name.slice('data.'.length), name);
  if (name === 'file') throw new UsageError('--fields: "file" names the files that --files writes; add --files DIR');
  const known = [
    ...reserved,
    ...members.flatMap(({ key, path }) => [key, path]),
    ...yielding,
    ...pageColumnNames(keys),
  ];
  throw new UsageError(`--fields: there is no field "${name}"; ${suggestion(name, known)}`);
}

/**
 * The columns that `fields` names, or by default those of a table. `findKeys` reads the whole run, so it is called
 * only where the columns depend on it.
 */
export async function chooseColumns(choices: Choices, findKeys: () => Promise<Keys>): Promise<Column[]> {
  const { fields, format, rows } = choices;
  const layout = layoutOf(choices);
  const flat = format !== 'jsonl' || rows !== undefined;
  const isGroup = (name: string): name is Group => flat && (name === 'meta' || name === 'data');
  const isField = (name: string): boolean => layout.reserved.includes(name) && !isGroup(name);
  const [names, trailing] = fields.length > 0 ? [fields, []] : [layout.leading, layout.trailing];
  const keys = await (names.every(isField) ? { meta: new Map(), data: new Map() } : findKeys());
  const columns = [
    ...names.flatMap((name) =>
      isGroup(name) ? spread(name, keys, layout) : isField(name) ? field(name) : named(name, keys, layout),
    ),
    ...trailing.map((key) => field(key, yieldingName(key, keys))),
  ];
  return flat ? distinct(columns) : columns;
}
