// One page's data as tables: what has changed since its last good copy, and its lists of items.
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, Result } from '@steadfetch/core';
import { itemsIn } from '@steadfetch/formats';
import { count, plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { badge, note, section, table } from '../view/parts.ts';
import { cellOf, type DataRow, dataTable, isItemList, valueIn } from './data-table.ts';
import type { RunRequest } from './run-page.ts';

const MOST_ROWS = 200;
const MOST_LISTS = 10;

const firstRows = (rows: unknown[]): Content =>
  rows.length > MOST_ROWS && note(`The first ${MOST_ROWS} of ${count(rows.length)} are shown.`);

/** The items of `data` that `other` does not have. With no key, an item that changed is on both sides. */
function itemsOnlyIn(data: JsonObject, other: JsonObject, list: string, side: string): DataRow[] {
  const others = new Set(itemsIn(other, list).map((item) => JSON.stringify(item)));
  return itemsIn(data, list)
    .filter((item) => !others.has(JSON.stringify(item)))
    .map((item) => ({ cells: [badge(side)], data: item }));
}

async function listChanges(request: RunRequest, was: JsonObject, data: JsonObject, list: string): Promise<Content> {
  const sides = [itemsOnlyIn(was, data, list, 'was'), itemsOnlyIn(data, was, list, 'now')];
  const rows = sides.flatMap((side) => side.slice(0, MOST_ROWS));
  return section(
    `What changed in ${list}`,
    rows.length === 0
      ? note('It has the same items, in another order or number.')
      : [await dataTable(request, [''], rows, list), sides.map(firstRows)],
  );
}

async function changesOf(request: RunRequest, was: JsonObject, data: JsonObject): Promise<Content> {
  const fields = Object.keys({ ...data, ...was }).filter(
    (field) => !isDeepStrictEqual(valueIn(was, field), valueIn(data, field)),
  );
  const isList = (field: string): boolean => isItemList(valueIn(was, field)) || isItemList(valueIn(data, field));
  const values = fields
    .filter((field) => !isList(field))
    .map((field) => [html`<code>${field}</code>`, cellOf(valueIn(was, field)), cellOf(valueIn(data, field))]);
  return Promise.all([
    values.length > 0 &&
      section('What changed', [table(['Field', '*Was', '*Now'], values.slice(0, MOST_ROWS)), firstRows(values)]),
    ...fields
      .filter(isList)
      .slice(0, MOST_LISTS)
      .map((list) => listChanges(request, was, data, list)),
  ]);
}

export async function dataSections(request: RunRequest, { state, data, was }: Result): Promise<Content> {
  const itemTable = async (list: string): Promise<Content> => {
    const rows = itemsIn(data, list).map((item) => ({ cells: [], data: item }));
    const shown = await dataTable(request, [], rows.slice(0, MOST_ROWS), list);
    return section(`${plural(rows.length, 'row')} of ${list}`, [shown, firstRows(rows)]);
  };
  const lists = Object.keys(data).filter((field) => isItemList(data[field]));
  return Promise.all([
    state === 'ok' && was && changesOf(request, was, data),
    ...lists.slice(0, MOST_LISTS).map(itemTable),
  ]);
}
