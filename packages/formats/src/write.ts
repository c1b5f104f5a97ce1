import type { Writable } from 'node:stream';
import { type Json, UsageError } from '@steadfetch/core';
import { type Column, chooseColumns, type Keys } from './columns.ts';
import { targetOf, toFile, toStream } from './destination.ts';
import { BODY_FIELDS, type ExportRow } from './result-fields.ts';

export interface ExportOptions {
  /** Used where the name in `out` does not say. */
  format?: 'jsonl' | 'csv';
  fields?: string[];
  out?: string;
  stdout: Writable;
  /** Finds the keys of `meta` and `data`, where the columns depend on them. */
  keys(): Promise<Keys>;
}

type Choice = Pick<ExportOptions, 'format' | 'fields' | 'out'>;
type Format = 'jsonl' | 'csv' | 'tsv';

const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d[\d.,]*(?:e[+-]?\d+|%)?$/i;

const fileOf = ({ out }: Choice): string | undefined => (out === '-' || out === '/dev/stdout' ? undefined : out);
const fieldsOf = ({ fields = [] }: Choice): string[] => [...new Set(fields.map((name) => name.trim()).filter(Boolean))];

function formatOf({ format = 'jsonl', out = '' }: Choice): Format {
  if (format !== 'jsonl' && format !== 'csv') throw new UsageError(`--format ${format} is not known; use jsonl or csv`);
  const ending = /\.(\w+?)(?:\.gz)?$/.exec(out.toLowerCase())?.[1] ?? '';
  if (/^(?:xlsx?|ods|parquet|xml|html|sqlite|db|zip|zst|bz2|xz)$/.test(ending)) {
    throw new UsageError(`--out ${out}: .${ending} is not written; use .csv, which spreadsheets open, or .jsonl`);
  }
  if (ending === 'csv' || ending === 'tsv') return ending;
  return ending === 'jsonl' || ending === 'ndjson' ? 'jsonl' : format;
}

/** Whether the export shows `body` or `body_base64`; if not, they need not be loaded. */
export function needsBodies(options: Choice): boolean {
  const fields = fieldsOf(options);
  return fields.length > 0 ? fields.some((name) => BODY_FIELDS.includes(name)) : formatOf(options) === 'jsonl';
}

/** Refuses a format or a file that could not be written, before any work is done for it. */
export async function checkOutput(options: Choice): Promise<void> {
  formatOf(options);
  const file = fileOf(options);
  if (file !== undefined) await targetOf(file);
}

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function cellOf(value: Json | undefined): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'string') return JSON.stringify(value);
  return FORMULA.test(value) && !NEGATIVE_NUMBER.test(value) ? `'${value}` : value;
}

/** Turns each value into pieces of text, and the pieces of many values into one chunk. */
interface Encoding<T> {
  head?: string;
  piecesOf(value: T): string[];
  join(batch: string[][]): string;
}

/** Chunks that are worth a write. */
async function* chunked<T>(
  values: AsyncIterable<T>,
  { head = '', piecesOf, join }: Encoding<T>,
): AsyncGenerator<string> {
  let [start, size] = [head, 0];
  const batch: string[][] = [];
  for await (const value of values) {
    const pieces = piecesOf(value);
    batch.push(pieces);
    for (const piece of pieces) size += piece.length + 1;
    if (size < 65_536) continue;
    yield start + join(batch.splice(0));
    [start, size] = ['', 0];
  }
  if (start !== '' || size > 0) yield start + join(batch);
}

const asJsonLines = <T>(shape: (value: T) => unknown = (value) => value): Encoding<T> => ({
  piecesOf: (value) => [`${JSON.stringify(shape(value))}\n`],
  join: (batch) => batch.flat().join(''),
});

const asObjects = (columns: Column[]): Encoding<ExportRow> =>
  asJsonLines((row) => Object.fromEntries(columns.map((column) => [column.name, column.of(row) ?? null])));

async function asTable(columns: Column[], delimiter: string): Promise<Encoding<ExportRow>> {
  const { stringify } = await import('csv-stringify/sync');
  // Where a spreadsheet splits at semicolons or tabs, an unquoted one could start a cell with a formula.
  const join = (batch: string[][]): string => stringify(batch, { delimiter, quoted_match: /[;\t]/ });
  // Without the BOM, Excel reads UTF-8 as a legacy encoding.
  const head = `\ufeff${join([columns.map(({ name }) => cellOf(name))])}`;
  return { head, join, piecesOf: (row) => columns.map((column) => cellOf(column.of(row))) };
}

/** Streams results to `out` or to stdout, and returns how many were written. */
export async function writeResults(rows: AsyncIterable<ExportRow>, options: ExportOptions): Promise<number> {
  await checkOutput(options);
  const [format, fields, file] = [formatOf(options), fieldsOf(options), fileOf(options)];
  let encoding = asJsonLines<ExportRow>();
  if (format !== 'jsonl' || fields.length > 0) {
    const columns = await chooseColumns(fields, format !== 'jsonl', options.keys);
    encoding = format === 'jsonl' ? asObjects(columns) : await asTable(columns, format === 'tsv' ? '\t' : ',');
  }
  let count = 0;
  const piecesOf = (row: ExportRow): string[] => {
    count++;
    return encoding.piecesOf(row);
  };
  const chunks = chunked(rows, { ...encoding, piecesOf });
  await (file === undefined ? toStream(chunks, options.stdout) : toFile(chunks, file));
  return count;
}

/** Streams values as JSON Lines. */
export const writeLines = (values: AsyncIterable<unknown>, stdout: Writable): Promise<void> =>
  toStream(chunked(values, asJsonLines()), stdout);
