import { type Json, type JsonObject, UsageError } from '@steadfetch/core';
import { suggestion } from './columns.ts';
import type { ExportRow } from './result-fields.ts';

/** As in `--fields`, the list may be named `data.NAME`. */
export const listName = (rows: string): string => rows.replace(/^data\./, '');

const asFields = (item: Json, name: string): JsonObject =>
  typeof item === 'object' && item !== null && !Array.isArray(item) ? item : { [name]: item };

/**
 * The items of the list `name` in a page's data. An item that is not an object is one field with the list's name. A
 * single value counts as a list of one, since JSON-LD and many APIs write one so.
 */
export function itemsIn(data: JsonObject, name: string): JsonObject[] {
  const list = (Object.hasOwn(data, name) ? data[name] : null) ?? [];
  return (Array.isArray(list) ? list : [list]).filter((item) => item !== null).map((item) => asFields(item, name));
}

/** A row for each item of each page. The row's `data` is the item, so the page's `was` does not describe it. */
export async function* itemsOf(pages: AsyncIterable<ExportRow>, name: string): AsyncGenerator<ExportRow> {
  for await (const page of pages)
    for (const data of itemsIn(page.data, name))
      yield { ...page, data, was: undefined, page_url: page.url, page_data: page.data };
}

/** Refuses a list that is not among the `known` fields of `data`. */
export function checkList(name: string, known: string[]): void {
  if (known.includes(name)) return;
  const fix = known.length > 0 ? suggestion(name, known) : "the run extracts nothing; add it to the policy's extract";
  throw new UsageError(`--rows: data has no field "${name}"; ${fix}`);
}
