import { inKeyOrder, type Json } from '@steadfetch/core';
import type { Column } from './column.ts';

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** With no operator, bracket or cell's address in them, these are values to a spreadsheet: `-`, `-$4.00`, `-5 °C`. */
const SIGNED_VALUE =
  /^[+-](?: ?(?:\p{Sc} ?|[A-Z]{3} )?[.,]?\d[\d.,'’\p{Zs}]*(?:[eE][+-]?\d+|[\p{L}\p{Sc}%‰°²³][\p{L}\p{Sc}%°²³. ]{0,30}(?:\/\p{L}{1,10}[²³]?)?)?)?$/u;
/** Such as `+1 (555) 123-4567`. A space between two numbers makes it no formula. */
const PHONE_NUMBER = /^\+\d{1,3} [\d(][\d ()./-]{4,30}\d$/;
/** How many characters are worth a write. */
const CHUNK = 65_536;

/** Turns each value into pieces of text, and the pieces of many values into one chunk. */
interface Encoding<Row> {
  head?: string;
  piecesOf(row: Row): string[];
  join(batch: string[][]): string;
}

async function* chunked<Row>(
  rows: AsyncIterable<Row>,
  { head = '', piecesOf, join }: Encoding<Row>,
): AsyncGenerator<string> {
  let [start, size] = [head, 0];
  const batch: string[][] = [];
  for await (const row of rows) {
    const pieces = piecesOf(row);
    batch.push(pieces);
    for (const piece of pieces) size += piece.length + 1;
    if (size < CHUNK) continue;
    yield start + join(batch.splice(0));
    [start, size] = ['', 0];
  }
  if (start !== '' || size > 0) yield start + join(batch);
}

/** A line for each row: its `columns` in their order, or without them the whole row. */
export function jsonLines<Row>(rows: AsyncIterable<Row>, columns?: Column<Row>[]): AsyncGenerator<string> {
  const shape = (row: Row): unknown =>
    columns ? inKeyOrder(columns.map((column) => [column.name, column.of(row) ?? null])) : row;
  return chunked(rows, {
    piecesOf: (row) => [`${JSON.stringify(shape(row))}\n`],
    join: (batch) => batch.flat().join(''),
  });
}

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function cellOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string') return JSON.stringify(value);
  return FORMULA.test(value) && !SIGNED_VALUE.test(value) && !PHONE_NUMBER.test(value) ? `'${value}` : value;
}

/** CSV or TSV, with a header. */
export async function* delimited<Row>(
  rows: AsyncIterable<Row>,
  columns: Column<Row>[],
  delimiter: string,
): AsyncGenerator<string> {
  const { stringify } = await import('csv-stringify/sync');
  // Where a spreadsheet splits at semicolons or tabs, an unquoted one could start a cell with a formula.
  const join = (batch: string[][]): string => stringify(batch, { delimiter, quoted_match: /[;\t]/ });
  // Without the BOM, Excel reads UTF-8 as a legacy encoding.
  const head = `\ufeff${join([columns.map(({ name }) => cellOf(name))])}`;
  yield* chunked(rows, { head, join, piecesOf: (row) => columns.map((column) => cellOf(column.of(row))) });
}
