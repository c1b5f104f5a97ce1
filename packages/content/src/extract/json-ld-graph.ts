// A page's JSON-LD objects as one graph, in which the objects that have one `@id` describe one thing.
import { isDeepStrictEqual } from 'node:util';
import type { Json, JsonObject } from '@steadfetch/core';

export const isJsonObject = (value: Json | undefined): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** `Product`, `schema:Product` and `https://schema.org/Product` are one type. */
export const shortName = (type: string): string => (type.trim().split(/[/#:]/).at(-1) ?? '').toLowerCase();

export const typesOf = (types: Json | undefined): string[] =>
  [types].flat().flatMap((type) => (typeof type === 'string' ? shortName(type) : []));

/** The objects, and then all that are nested in them, level by level. So a page's main product comes before its related ones. */
export function withNested(objects: JsonObject[]): Set<JsonObject> {
  const all = new Set(objects);
  const add = (value: Json | undefined): void => {
    if (Array.isArray(value)) value.forEach(add);
    else if (isJsonObject(value)) all.add(value);
  };
  // A set's iterator also visits what is added meanwhile.
  for (const object of all) for (const key in object) if (key !== '@context') add(object[key]);
  return all;
}

/** Some sites give one `@id` to several products, or to a page and its product. Those must not fill each other's gaps. */
function contradicts(object: JsonObject, known: Map<string, Json>): boolean {
  const [types, knownTypes] = [typesOf(object['@type']), typesOf(known.get('@type'))];
  if (types.length > 0 && knownTypes.length > 0 && !types.some((type) => knownTypes.includes(type))) return true;
  return Object.entries(object).some(
    ([key, value]) => !key.startsWith('@') && known.has(key) && !isDeepStrictEqual(known.get(key), value),
  );
}

/** Maps each object that has an `@id` to all that the page says about that `@id`. A relative one is read against `base`. */
export function mergeById(objects: Iterable<JsonObject>, base: string): Map<JsonObject, JsonObject> {
  const things = new Map<string, { known: Map<string, Json>; parts: JsonObject[] }>();
  for (const object of objects) {
    const written = object['@id'];
    if (typeof written !== 'string' || written === '') continue;
    const id = URL.parse(written, base)?.href ?? written;
    const thing = things.get(id) ?? { known: new Map<string, Json>(), parts: [] };
    things.set(id, thing);
    if (contradicts(object, thing.known)) continue;
    thing.parts.push(object);
    for (const [key, value] of Object.entries(object)) if (!thing.known.has(key)) thing.known.set(key, value);
  }
  const merged = new Map<JsonObject, JsonObject>();
  for (const { known, parts } of things.values()) {
    const whole = Object.fromEntries(known);
    for (const part of parts) merged.set(part, whole);
  }
  return merged;
}
