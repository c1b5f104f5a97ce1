import { open } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { InputError, messageOf } from '@steadfetch/core';
import { type AsyncBuffer, type FileMetaData, parquetMetadataAsync, parquetScan, parquetSchema } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { type Entry, fromValue, rejected } from '../entries/entry.ts';
import { breakInside } from '../entries/list.ts';
import { atMost } from '../input/bytes.ts';
import { inMib, LIMITS } from '../limits.ts';
import { findLayout, type Row, settle } from './layout.ts';
import { columnReaders, PARSERS } from './parquet-values.ts';

const BATCH_ROWS = 1000;

/** A Parquet file's index is at its end, so one that is piped or gzipped has to be held whole. */
async function inMemory(chunks: AsyncIterable<Buffer>, name: string): Promise<AsyncBuffer> {
  const tooLarge = `${name} is a piped or gzipped Parquet file of over ${inMib(LIMITS.pipedParquet)}; save it as a plain file`;
  return new Uint8Array(await buffer(atMost(chunks, LIMITS.pipedParquet, tooLarge))).buffer;
}

/** Reads a row group at a time. `path` is given where the bytes are those of a plain file. */
export async function* readParquet(
  source: { chunks: AsyncIterable<Buffer>; path?: string },
  name: string,
  urlColumn: string | undefined,
): AsyncGenerator<Entry[]> {
  const handle = source.path === undefined ? undefined : await open(source.path);
  try {
    const byteLength = (await handle?.stat())?.size ?? 0;
    const slice = async (start: number, end = byteLength): Promise<ArrayBuffer> => {
      const bytes = new Uint8Array(Math.min(end, byteLength) - start);
      await handle?.read(bytes, 0, bytes.length, start);
      return bytes.buffer;
    };
    yield* entriesOf(handle ? { byteLength, slice } : await inMemory(source.chunks, name), name, urlColumn);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} is a Parquet file that is damaged, incomplete or cannot be read (${messageOf(error)}); write it again, or save it as CSV`,
      { cause: error },
    );
  } finally {
    await handle?.close();
  }
}

function checkSize({ row_groups }: FileMetaData, name: string): void {
  if (row_groups.every((group) => group.total_byte_size <= LIMITS.rowGroup && group.num_rows <= LIMITS.rowGroupRows))
    return;
  throw new InputError(
    `${name} has a row group of over ${inMib(LIMITS.rowGroup)} or ${LIMITS.rowGroupRows} rows; write it with smaller row groups`,
  );
}

async function* entriesOf(file: AsyncBuffer, name: string, urlColumn: string | undefined): AsyncGenerator<Entry[]> {
  const metadata = await parquetMetadataAsync(file);
  checkSize(metadata, name);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const readers = columnReaders(metadata);
  const scan = await parquetScan({ file, metadata, compressors, parsers: PARSERS, utf8: false, geoparquet: false });
  let urlKey: string | undefined;
  for (const { rowStart, rowEnd } of scan.ranges) {
    const columns = await Promise.all(names.map((column) => scan.readColumn({ column, rowStart, rowEnd })));
    for (let first = rowStart; first < rowEnd; first += BATCH_ROWS) {
      const rows = Array.from({ length: Math.min(BATCH_ROWS, rowEnd - first) }, (_, index) =>
        readers.map((read, column) => read(columns[column]?.[first - rowStart + index])),
      );
      const key = urlKey ?? urlKeyOf(names, rows, name, urlColumn);
      urlKey = key;
      yield rows.flatMap((cells, index) => {
        if (cells.every((cell) => cell === null)) return [];
        const record = Object.fromEntries(names.map((column, at) => [column, cells[at]]));
        const [place, url] = [`${name}:${first + index + 1}`, String(record[key])];
        const why = breakInside(url);
        return why ? rejected(place, why, url) : fromValue(record, place, 'table', key);
      });
    }
  }
}

/** The column of URLs is found as in any table. */
function urlKeyOf(names: string[], rows: unknown[][], name: string, wanted: string | undefined): string {
  const sample = [names, ...rows].map(
    (cells, number): Row => ({ number, cells: cells.map((cell) => (typeof cell === 'string' ? cell : '')) }),
  );
  return names[settle(findLayout(sample, wanted), sample, name, wanted).column] as string;
}
