import { readExtractRule } from '@steadfetch/config';
import type { Extract, Json, JsonObject } from '@steadfetch/core';
import { pointAt, storable } from './json.ts';
import type { Page } from './page.ts';
import { selectAll, selectOne, textOf } from './tree.ts';
import { baseOf, resolve } from './urls.ts';

const LINK_ATTRIBUTE = /^((data-|xlink:)?(href|src)|action|formaction|poster|cite)$/;
/** Nested matches each repeat the text within them, so a list can be 500 times the size of its page. */
const MAX_LIST_CHARS = 64 * 1024 * 1024;

/** The fields that the rules name. One that is missing is null, or an empty list. */
export function extract(page: Page, rules: Extract): JsonObject {
  const fields = Object.entries(rules).map(([name, rule]): [string, Json] => {
    const every = Array.isArray(rule);
    const values = matches(page, every ? rule[0] : rule, every);
    return [name, storable(every ? values : (values[0] ?? null))];
  });
  return Object.fromEntries(fields);
}

function matches(page: Page, text: string, every: boolean): Json[] {
  const rule = readExtractRule(text);
  if ('pointer' in rule) {
    const values = pointAt(page.json, rule.pointer, every);
    // A list rule that points at an array, or at null, stands for that array's items.
    return every && !rule.pointer.split('/').includes('*') ? values.flatMap((value) => value ?? []) : values;
  }
  const { tree } = page;
  if (rule.attribute === undefined) {
    const elements = every ? selectAll(tree, rule.selector) : [selectOne(tree, rule.selector) ?? []].flat();
    const texts: string[] = [];
    let room = MAX_LIST_CHARS;
    for (const element of elements) {
      const text = textOf(element);
      room -= text.length;
      tree.cutShort ||= room < 0;
      if (room < 0) break;
      texts.push(text.trim());
    }
    return texts;
  }
  const [typed, lower] = [rule.attribute, rule.attribute.toLowerCase()];
  const values = selectAll(tree, rule.selector)
    .flatMap(({ attribs }) => [attribs[typed] ?? attribs[lower]].filter((value) => typeof value === 'string'))
    .slice(0, every ? undefined : 1)
    .map((value) => value.trim());
  if (!LINK_ATTRIBUTE.test(lower)) return values;
  const base = baseOf(selectOne(tree, 'base[href]')?.attribs.href, page.url);
  // An empty `src` is a missing image, not a link to the page itself.
  return values.map((value) => value && (resolve(value, base)?.href ?? value));
}
