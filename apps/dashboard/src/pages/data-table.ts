import { isDeepStrictEqual } from 'node:util';
import { columnTypes } from '@steadfetch/admin';
import { isObject, type Json, type JsonObject } from '@steadfetch/core';
import type { ColumnType } from '@steadfetch/formats';
import { clipped, plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { address, expandable, link, note, table } from '../view/parts.ts';
import type { RunRequest } from './run-page.ts';

export interface DataRow {
  cells: Content[];
  data: JsonObject;
  /** Its earlier data. A value that differs is shown beside the new one. */
  was?: JsonObject | null;
  /** The address of a page that shows its lists of items. */
  itemsAt?: string;
}

const MOST_COLUMNS = 30;
const CELL_CHARS = 80;
/** A longer value is whole on its URL's page. */
const MOST_CELL_CHARS = 2000;

const TYPE_NAMES: Partial<Record<ColumnType, string>> = {
  integer: 'number',
  double: 'number',
  boolean: 'boolean',
  date: 'date',
  timestamp: 'time',
  'local timestamp': 'local time',
};

export const valueIn = (data: JsonObject, field: string): Json | undefined =>
  Object.hasOwn(data, field) ? data[field] : undefined;

export const isItemList = (value: Json | undefined): value is Json[] => Array.isArray(value) && value.some(isObject);

export function cellOf(value: Json | undefined, itemsAt?: string): Content {
  if (value === null || value === undefined) return html`<span class="muted">${value === null ? 'null' : ''}</span>`;
  if (itemsAt && isItemList(value)) return link(itemsAt, plural(value.length, 'item'));
  return expandable(clipped(typeof value === 'string' ? value : JSON.stringify(value), MOST_CELL_CHARS), CELL_CHARS);
}

function comparedCell({ data, was, itemsAt }: DataRow, field: string): Content {
  const [before, now] = [valueIn(was ?? data, field) ?? null, valueIn(data, field)];
  if (isDeepStrictEqual(before, now ?? null)) return cellOf(now, itemsAt);
  if (itemsAt && isItemList(before) && isItemList(now) && before.length === now.length)
    return link(itemsAt, `${plural(now.length, 'item')}, changed`);
  return html`<del>${cellOf(before, itemsAt)}</del> → <ins>${cellOf(now ?? null, itemsAt)}</ins>`;
}

function headingOf(field: string, type: ColumnType = 'null'): string {
  const name = TYPE_NAMES[type];
  return name ? `=${field} (${name})` : `=${field}`;
}

/** A table that has the columns `head`, and then one for each field of the rows: pages, or items of `list`. */
export async function dataTable(
  { client, row: run }: RunRequest,
  head: string[],
  rows: DataRow[],
  list?: string,
): Promise<Content> {
  const fields = [...new Set(rows.flatMap(({ data, was }) => Object.keys({ ...data, ...was })))];
  const shown = fields.slice(0, MOST_COLUMNS);
  const values = rows.map(({ data }) =>
    Object.fromEntries(shown.map((field) => [field, valueIn(data, field) ?? null])),
  );
  const types = await columnTypes(client.context.store, run, values, list);
  return [
    table(
      [...head, ...shown.map((field) => headingOf(field, types.get(field)))],
      rows.map((row) => [...row.cells, ...shown.map((field) => comparedCell(row, field))]),
    ),
    fields.length > shown.length &&
      note(`The first ${MOST_COLUMNS} of ${fields.length} fields are shown. A download has them all.`),
  ];
}

type Query = Parameters<typeof address>[1];

const FORMATS = { jsonl: 'JSON Lines', csv: 'CSV', parquet: 'Parquet' };

/** Links to a file in each format. */
export const downloadsAt = (path: string, label: string, query: Query = {}): Content =>
  html`<span class="downloads">${label} ${Object.entries(FORMATS).map(
    ([format, name]) => html`<a href="${address(path, { ...query, format })}">${name}</a>`,
  )}</span>`;

/** Links to the export of a run, or of the URLs that `query` chooses. */
export const downloads = (run: string, label: string, query: Query = {}): Content =>
  downloadsAt(`/api/runs/${encodeURIComponent(run)}/export`, label, query);
