import type { Json, JsonObject } from './records.ts';

const isNumbered = (key: string): boolean => /^\d+$/.test(key);

/**
 * An object whose keys stay in the order of `entries`, also in `Object.keys` and `JSON.stringify`. JavaScript lists
 * keys such as `2024` first, which would move a table's columns, so an object that has one is a proxy.
 */
export function inKeyOrder(entries: [string, Json][]): JsonObject {
  const object = Object.fromEntries(entries);
  if (!entries.some(([key]) => isNumbered(key))) return object;
  return new Proxy(object, { ownKeys: () => [...new Set([...entries.map(([key]) => key), ...Object.keys(object)])] });
}

/** Parses a JSON object, and keeps the order that its keys have in the text. */
export function parseInKeyOrder(text: string): JsonObject {
  const object: JsonObject = JSON.parse(text);
  if (!Object.keys(object).some(isNumbered)) return object;
  const keys: string[] = [];
  let depth = 0;
  for (const [token, string, colon] of text.matchAll(/("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g)) {
    if (string === undefined) depth += token === '{' ? 1 : -1;
    else if (colon && depth === 1) keys.push(JSON.parse(string));
  }
  return inKeyOrder(keys.map((key) => [key, object[key] as Json]));
}
