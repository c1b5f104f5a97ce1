import { createReadStream, open, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Socket } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from '@steadfetch/core';
import { isBomb, LIMITS } from '../limits.ts';
import { isBareUrl, shown } from '../url.ts';
import { lookAhead } from './ahead.ts';

/** An input's bytes, and the first of them as Latin-1, by which its kind is told. */
export interface Bytes {
  start: string;
  /** They have been unpacked, so they are not those of the file. */
  wasGzipped?: boolean;
  chunks: AsyncIterable<Buffer>;
}

const UNPACK = 'unpack it first';
const SAVE = 'save the list as CSV, .xlsx or plain text';
const UNREADABLE: [magic: string, what: string][] = [
  ['\xd0\xcf\x11\xe0', 'an .xls workbook, or one with a password; save it as CSV, or as .xlsx with no password'],
  ['%PDF-', `a PDF; ${SAVE}`],
  ['{\\rtf', `rich text; ${SAVE}`],
  ['PARE\x15', 'an encrypted Parquet file; write it again without encryption'],
  ['SQLite format 3\0', `an SQLite database; ${SAVE}`],
  ['\x89PNG', `an image; ${SAVE}`],
  ['\xff\xd8\xff', `an image; ${SAVE}`],
  ['\x28\xb5\x2f\xfd', `compressed with zstd; ${UNPACK}`],
  ['\xfd7zXZ', `compressed with xz; ${UNPACK}`],
  ['BZh91AY', `compressed with bzip2; ${UNPACK}`],
  ['7z\xbc\xaf', `a 7z archive; ${UNPACK}`],
];

export async function statInput(path: string): Promise<Stats> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException): never => {
    if (error.code === 'EACCES') throw new InputError(`${shown(path)}: permission denied`);
    const fix = isBareUrl(path) ? `if it is a URL, write https://${shown(path)}` : 'check its name and folder';
    throw new InputError(`${shown(path)}: no such file; ${fix}`);
  });
  if (stats.isDirectory()) throw new InputError(`${path} is a folder; name the files in it, such as ${path}/*.csv`);
  return stats;
}

export async function openFile(path: string): Promise<Readable> {
  const stats = await statInput(path);
  const fd = await promisify(open)(path, 'r').catch((error: unknown): never => {
    throw new InputError(`${path} cannot be opened: ${messageOf(error)}`, { cause: error });
  });
  // A file read that waits on a quiet FIFO cannot be cancelled, and would keep the process from ending.
  return stats.isFIFO() ? new Socket({ fd, writable: false }) : createReadStream(path, { fd });
}

/** Chunks small enough that what is made of each one is a small batch. */
async function* sliced(source: AsyncIterable<Buffer | string>, failure: string): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of source) {
      const bytes = Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
      for (let at = 0; at < bytes.length; at += 65_536) yield bytes.subarray(at, at + 65_536);
    }
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`${failure}: ${messageOf(error)}`, { cause: error });
  }
}

/** `read` counts the bytes of the outermost layer, against which every layer is measured. */
async function* gunzip(
  chunks: AsyncIterable<Buffer>,
  name: string,
  read: { packed?: () => number },
): AsyncGenerator<Buffer> {
  const stream = createGunzip({ chunkSize: 65_536 });
  read.packed ??= (): number => stream.bytesWritten;
  let size = 0;
  // Errors reach the reader through the last stream, so the callback has nothing to do.
  for await (const chunk of pipeline(chunks, stream, () => {})) {
    size += chunk.length;
    if (isBomb(read.packed(), size)) {
      throw new InputError(
        `${name} unpacks to more than ${LIMITS.expansion} times its size; if it is a real list, ${UNPACK}`,
      );
    }
    yield chunk;
  }
}

/** Undoes gzip, twice at most: some servers compress a `.gz` file again. */
export async function unpack(source: AsyncIterable<Buffer | string>, name: string): Promise<Bytes> {
  let chunks = sliced(source, `${name} cannot be read`);
  const read = {};
  for (let layers = 0; ; layers++) {
    let start = '';
    const { all } = await lookAhead(chunks, (chunk) => {
      start += chunk.toString('latin1', 0, 512);
      return start.length >= 512 || start.includes('\n', 4) ? 'enough' : 'more';
    });
    if (!start.startsWith('\x1f\x8b')) {
      const what = UNREADABLE.find(([magic]) => start.startsWith(magic))?.[1];
      if (what) throw new InputError(`${name} is ${what}`);
      if (start.startsWith('ustar', 257)) throw new InputError(`${name} is a tar archive; ${UNPACK}`);
      return { start, chunks: all, wasGzipped: layers > 0 };
    }
    if (layers === 2) throw new InputError(`${name} is gzipped more than twice; ${UNPACK}`);
    chunks = sliced(gunzip(all, name, read), `${name} is a damaged or incomplete gzip file, and must be made again`);
  }
}

export async function* atMost(chunks: AsyncIterable<Buffer>, limit: number, message: string): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw new InputError(message);
    yield chunk;
  }
}
