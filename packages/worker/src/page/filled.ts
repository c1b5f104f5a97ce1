import { isBlank } from '@steadfetch/content';
import { type Extract, isObject, type JsonObject, type Settings } from '@steadfetch/core';

/** A parser may use the page's own text as keys. Only this many fields are counted, with names up to this long. */
const MOST_FIELDS = 100;
const LONGEST_NAME = 200;

type Field = [name: string, filled: boolean];

/** The fields of `each` rules, named like `items.price`. One is filled if any of the page's items has it. */
function itemFieldsOf(rules: Extract, objects: JsonObject[], prefix = ''): Field[] {
  return Object.entries(rules).flatMap(([name, written]) => {
    const rule = Array.isArray(written) ? written[0] : written;
    if (typeof rule === 'string') return [];
    const items = objects.flatMap((object): unknown => object[name]).filter(isObject) as JsonObject[];
    if (items.length === 0) return [];
    const own = Object.keys(rule.fields).map(
      (field): Field => [`${prefix}${name}.${field}`, items.some((item) => !isBlank(item[field]))],
    );
    return [...own, ...itemFieldsOf(rule.fields, items, `${prefix}${name}.`)];
  });
}

function fieldsOf(data: JsonObject, rules: Extract): Field[] {
  const own = Object.entries(data).map(([name, value]): Field => [name, !isBlank(value)]);
  return [...own, ...itemFieldsOf(rules, [data])].filter(([name]) => name.length <= LONGEST_NAME).slice(0, MOST_FIELDS);
}

/** Whether each of a page's fields has a value, which its run counts. */
export const filledOf = (data: JsonObject | null, settings: Settings): Record<string, boolean> | undefined =>
  data === null ? undefined : Object.fromEntries(fieldsOf(data, settings.extract));
