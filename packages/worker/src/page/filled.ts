import { isBlank } from '@steadfetch/content';
import { type Extract, isObject, type JsonObject, type Settings } from '@steadfetch/core';
import type { Filled } from '@steadfetch/store';
import type { UnreadableFields } from './reading/content.ts';

/** A parser may use the page's own text as keys. Only this many fields are counted, with names up to this long. */
const MOST_FIELDS = 100;
const LONGEST_NAME = 200;

type Field = [name: string, filled: boolean];

/** The fields of `each` rules, named like `items.price`. One is filled if any of the page's items has it. */
function itemFieldsOf(rules: Extract, objects: JsonObject[], prefix = ''): Field[] {
  return Object.entries(rules).flatMap(([name, written]) => {
    const rule = Array.isArray(written) ? written[0] : written;
    if (typeof rule === 'string' || !('fields' in rule)) return [];
    const items = objects.flatMap((object): unknown => object[name]).filter(isObject) as JsonObject[];
    if (items.length === 0) return [];
    const own = Object.keys(rule.fields).map(
      (field): Field => [`${prefix}${name}.${field}`, items.some((item) => !isBlank(item[field]))],
    );
    return [...own, ...itemFieldsOf(rule.fields, items, `${prefix}${name}.`)];
  });
}

/** The number of items in each list, as `items[]`, and of those that have each field, as `items[].price`. */
function itemCountsOf(objects: JsonObject[], prefix = ''): [name: string, items: number][] {
  const lists = new Map<string, JsonObject[]>();
  for (const object of objects) {
    for (const name in object) {
      const value = object[name];
      if (!Array.isArray(value) || !value.some(isObject)) continue;
      const items = lists.get(name) ?? [];
      for (const item of value) if (isObject(item)) items.push(item as JsonObject);
      lists.set(name, items);
    }
  }
  return [...lists].flatMap(([name, items]) => {
    const list = prefix + name;
    if (list.length > LONGEST_NAME) return [];
    const counts = new Map([[`${list}[]`, items.length]]);
    for (const item of items) {
      for (const field in item) {
        const key = `${list}[].${field}`;
        counts.set(key, (counts.get(key) ?? 0) + Number(!isBlank(item[field])));
      }
    }
    return [...counts, ...itemCountsOf(items, `${list}.`)];
  });
}

const withinLimits = <Value>(fields: [string, Value][]): [string, Value][] =>
  fields.filter(([name]) => name.length <= LONGEST_NAME).slice(0, MOST_FIELDS);

/** Whether each of a page's fields has a value, and how many of its items have one. Its run counts both. */
export function filledOf(
  data: JsonObject | null,
  { extract }: Settings,
  { unreadable = [], dateFields = [] }: { unreadable?: UnreadableFields; dateFields?: string[] } = {},
): Filled | undefined {
  if (data === null) return undefined;
  const own = Object.entries(data).map(([name, value]): Field => [name, !isBlank(value)]);
  const filled: Filled = Object.fromEntries<boolean | number>([
    ...withinLimits([...own, ...itemFieldsOf(extract, [data])]),
    ...withinLimits(itemCountsOf([data])),
  ]);
  const note = (name: string, notes: object): void => {
    const field = Object.hasOwn(filled, name) ? filled[name] : undefined;
    if (field !== undefined) filled[name] = { ...(typeof field === 'object' ? field : { filled: field }), ...notes };
  };
  // The fields of a parser's items are counted only by item.
  for (const [name, why] of unreadable)
    note(Object.hasOwn(filled, name) ? name : name.replace(/\.(?=[^.]*$)/, '[].'), why);
  for (const name of dateFields) note(name, { has_dates: true });
  return filled;
}
