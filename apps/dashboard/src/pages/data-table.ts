import type { Json, JsonObject } from '@steadfetch/core';
import { clipped } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { address, expandable, note, table } from '../view/parts.ts';

const MOST_COLUMNS = 30;
const CELL_CHARS = 80;
/** A longer value is whole on its URL's page. */
const MOST_CELL_CHARS = 2000;

function cellOf(value: Json | undefined): Content {
  if (value === null || value === undefined) return html`<span class="muted">${value === null ? 'null' : ''}</span>`;
  return expandable(clipped(typeof value === 'string' ? value : JSON.stringify(value), MOST_CELL_CHARS), CELL_CHARS);
}

/** A table that has the columns `head`, and then one for each field of the rows' data. */
export function dataTable(head: string[], rows: { cells: Content[]; data: JsonObject }[]): Content {
  const fields = [...new Set(rows.flatMap(({ data }) => Object.keys(data)))];
  const shown = fields.slice(0, MOST_COLUMNS);
  return [
    table(
      [...head, ...shown.map((field) => `=${field}`)],
      rows.map(({ cells, data }) => [
        ...cells,
        ...shown.map((field) => cellOf(Object.hasOwn(data, field) ? data[field] : undefined)),
      ]),
    ),
    fields.length > shown.length &&
      note(`The first ${MOST_COLUMNS} of ${fields.length} fields are shown. A download has them all.`),
  ];
}

const FORMATS = { jsonl: 'JSON Lines', csv: 'CSV', parquet: 'Parquet' };

/** Links to the export of a run, or of the URLs that `query` chooses. */
export const downloads = (run: string, label: string, query: Parameters<typeof address>[1] = {}): Content =>
  html`<span class="downloads">${label} ${Object.entries(FORMATS).map(
    ([format, name]) =>
      html`<a href="${address(`/api/runs/${encodeURIComponent(run)}/export`, { ...query, format })}">${name}</a>`,
  )}</span>`;
