import type { Json, JsonObject } from '@steadfetch/core';
import { findElements } from '../html/query.ts';
import { textOf } from '../html/text.ts';
import { attributeOf, type Element, isElement, type Parent, PastLimit } from '../html/tree.ts';
import { entities } from '../libraries.ts';
import { keysOf, MAX_JSON_DEPTH, pointAtKey } from '../page/json.ts';
import type { Page } from '../page/page.ts';
import { embeddedJson } from './embedded-json.ts';
import { isJsonObject, mergeById, shortName, typesOf, withNested } from './json-ld-graph.ts';

const MAX_VALUES = 1_000_000;

/** A page often has a rule for each of several properties, and each would otherwise parse every block again. */
const parsed = new WeakMap<Element, JsonObject[]>();
const graphs = new WeakMap<Page, Map<JsonObject, JsonObject>>();

const isBlock = (element: Element): boolean =>
  element.tagName === 'script' && /^\s*application\/ld\+json\s*(;|$)/i.test(attributeOf(element, 'type') ?? '');

/** The objects of the blocks at or below a node, in order, with arrays and `@graph` opened. */
function topObjects(root: Parent): JsonObject[] {
  const blocks = isElement(root) && isBlock(root) ? [root] : findElements(root, isBlock);
  return blocks.flatMap((block) => {
    const inBlock = parsed.get(block) ?? embeddedJson(textOf(block)).flatMap((value) => opened(decoded(value, 0)));
    parsed.set(block, inBlock);
    return inBlock;
  });
}

/** In place of an object with an `@id`, all that the page says about that `@id`. */
function followed(page: Page, value: Json): Json {
  if (Array.isArray(value)) return value.map((item) => followed(page, item));
  if (!isJsonObject(value) || !('@id' in value)) return value;
  const graph = graphs.get(page) ?? mergeById(withNested(topObjects(page.tree.root)), page.base);
  graphs.set(page, graph);
  return graph.get(value) ?? value;
}

/** The JSON-LD objects at or below these nodes, each once. Those of a `type` may also be nested in others. */
export function jsonLdObjects(page: Page, roots: Parent[], type: string | undefined): Json[] {
  const top = roots.flatMap(topObjects);
  const wanted = type && shortName(type);
  const objects = wanted ? [...withNested(top)].filter((object) => typesOf(object['@type']).includes(wanted)) : top;
  return [...new Set(objects.map((object) => followed(page, object)))];
}

function opened(value: Json | undefined): JsonObject[] {
  if (Array.isArray(value)) return value.flatMap(opened);
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0) return [];
  if (!('@graph' in value)) return [value];
  return [...('@type' in value ? [value] : []), ...opened(value['@graph'])];
}

/** Templates escape JSON-LD's strings as if they were HTML, so that a name arrives as `Tea &amp; cups`. */
function decoded(value: Json, depth: number): Json {
  if (typeof value === 'string') return value.includes('&') ? entities().decodeHTMLStrict(value) : value;
  if (typeof value !== 'object' || value === null) return value;
  // A rule that takes a value this deep fails its page, and the block's other values can still be read.
  if (depth > 2 * MAX_JSON_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => decoded(item, depth + 1));
  // JSON-LD wraps a value to give it a language or a type, and a list to say that its order matters.
  const wrapped = ['@value', '@list', '@set'].find((key) => key in value);
  if (wrapped) return decoded(value[wrapped] ?? null, depth + 1);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decoded(item, depth + 1)]));
}

/** In JSON-LD a value and a list of one mean the same, so `/offers/price` and `/offers/0/price` each read both. */
export function pointAtJsonLd(page: Page, start: Json, pointer: string, wildcards: boolean): Json[] {
  let values = [start];
  for (const key of keysOf(pointer)) {
    const found = values.flatMap((value) => {
      const items = Array.isArray(value) ? value : [value];
      if (/^(\d+|\*)$/.test(key)) return pointAtKey(items, key, wildcards);
      return items.flatMap((item) => pointAtKey(item, key, false));
    });
    // References may lead in circles, so that each step multiplies the values.
    const size = found.reduce((sum: number, value) => sum + (Array.isArray(value) ? value.length : 1), 0);
    if (size > MAX_VALUES) throw new PastLimit(`the page's JSON-LD has over ${MAX_VALUES} values at ${pointer}`);
    values = found.map((value) => followed(page, value));
  }
  return values;
}
