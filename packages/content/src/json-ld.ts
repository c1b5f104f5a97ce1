import type { Json, JsonObject } from '@steadfetch/core';
import { embeddedJson } from './embedded-json.ts';
import { keysOf, MAX_JSON_DEPTH, pointAtKey } from './json.ts';
import { entities } from './libraries.ts';
import { findElements } from './query.ts';
import { textOf } from './text.ts';
import { attributeOf, type Element, type Parent } from './tree.ts';

/** A page often has a rule for each of several properties, and each would otherwise parse every block again. */
const parsed = new WeakMap<Element, JsonObject[]>();

const isBlock = (element: Element): boolean =>
  element.tagName === 'script' && /^\s*application\/ld\+json\s*(;|$)/i.test(attributeOf(element, 'type') ?? '');

/** `Product`, `schema:Product` and `https://schema.org/Product` are one type. */
const shortName = (type: string): string => (type.trim().split(/[/#:]/).at(-1) ?? '').toLowerCase();

/** The JSON-LD objects at or below a node, in order, with arrays and `@graph` opened. */
export function jsonLdObjects(root: Parent, type: string | undefined): JsonObject[] {
  const blocks = 'tagName' in root && isBlock(root) ? [root] : findElements(root, isBlock);
  const objects = blocks.flatMap((block) => {
    const inBlock = parsed.get(block) ?? embeddedJson(textOf(block)).flatMap((value) => opened(decoded(value, 0)));
    parsed.set(block, inBlock);
    return inBlock;
  });
  if (type === undefined) return objects;
  const isWanted = (name: Json | undefined): boolean => typeof name === 'string' && shortName(name) === shortName(type);
  return objects.filter((object) => [object['@type']].flat().some(isWanted));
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
  if (depth > MAX_JSON_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => decoded(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, decoded(item, depth + 1)]));
}

/** In JSON-LD a value and a list of one mean the same, so `/offers/price` and `/offers/0/price` each read both. */
export function pointAtJsonLd(object: JsonObject, pointer: string, wildcards: boolean): Json[] {
  let values: Json[] = [object];
  for (const key of keysOf(pointer)) {
    values = values.flatMap((value) => {
      const items = Array.isArray(value) ? value : [value];
      if (/^(\d+|\*)$/.test(key)) return pointAtKey(items, key, wildcards);
      return items.flatMap((item) => pointAtKey(item, key, false));
    });
  }
  return values;
}
