import type { Writable } from 'node:stream';
import { type Choices, isWhole } from './choices.ts';
import type { Column } from './column.ts';
import { chooseColumns } from './columns.ts';
import { bytesOf, type Chunks, toFile, toStream } from './destination.ts';
import type { Keys } from './keys.ts';
import type { ExportRow } from './result-fields.ts';
import { delimited, jsonLines } from './text-formats.ts';

interface Output extends Pick<Choices, 'format' | 'file'> {
  /** Stores the bytes, where `file` is not on this machine. */
  upload?: (bytes: AsyncIterable<Uint8Array>) => Promise<void>;
}

/** Streams rows to the chosen file or to `stream`, and returns how many. Without `columns`, lines hold whole rows. */
export async function writeRows<Row>(
  rows: AsyncIterable<Row>,
  columns: Column<Row>[] | undefined,
  { format, file, upload }: Output,
  stream: Writable,
): Promise<number> {
  let count = 0;
  async function* counted(): AsyncGenerator<Row> {
    for await (const row of rows) {
      count++;
      yield row;
    }
  }
  let chunks: Chunks;
  if (format === 'jsonl' || !columns) chunks = jsonLines(counted(), columns);
  else if (format === 'parquet') chunks = (await import('./parquet.ts')).parquet(counted(), columns);
  else chunks = delimited(counted(), columns, format === 'tsv' ? '\t' : ',');
  if (file === undefined) await toStream(chunks, stream);
  else await (upload ? upload(bytesOf(chunks, file)) : toFile(chunks, file));
  return count;
}

/** Streams results or their items. `findKeys` is called only where the columns depend on `meta` and `data`. */
export async function writeResults(
  rows: AsyncIterable<ExportRow>,
  choices: Choices,
  findKeys: () => Promise<Keys>,
  stream: Writable,
): Promise<number> {
  return writeRows(rows, isWhole(choices) ? undefined : await chooseColumns(choices, findKeys), choices, stream);
}

/** Streams values as JSON Lines. */
export const writeLines = (values: AsyncIterable<unknown>, stream: Writable): Promise<void> =>
  toStream(jsonLines(values), stream);
