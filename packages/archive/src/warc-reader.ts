// Reads the bodies in the records of warc.ts. A damaged record is an error, which gzip's checksum shows.
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { SMALL_BYTES } from './gzip.ts';
import { BLANK_LINE } from './warc.ts';

const gunzip = promisify(zlib.gunzip);
const unbrotli = promisify(zlib.brotliDecompress);

/** A response's headers are at most 256 KiB, so this much of a record holds all that stands before its payload. */
const HEADS_BYTES = 1 << 20;

function findPayload(record: Buffer): { start: number; end: number; coding?: string } {
  const blockAt = record.indexOf(BLANK_LINE) + BLANK_LINE.length;
  const warc = record.toString('latin1', 0, blockAt);
  const end = blockAt + Number(/\r\nContent-Length: (\d+)/.exec(warc)?.[1]);
  if (Number.isNaN(end)) throw new Error('this is no WARC record');
  if (warc.includes('\r\nWARC-Type: resource')) return { start: blockAt, end };
  const start = record.indexOf(BLANK_LINE, blockAt) + BLANK_LINE.length;
  return { start, end, coding: /\r\ncontent-encoding: (\w+)/.exec(record.toString('latin1', blockAt, start))?.[1] };
}

function unzipped(bytes: Buffer): Buffer | Promise<Buffer> {
  // A gzip member ends with the length of its content.
  const length = Math.max(bytes.readUInt32LE(bytes.length - 4), bytes.length);
  const options = { chunkSize: Math.min(length, SMALL_BYTES) + zlib.constants.Z_MIN_CHUNK };
  return length <= SMALL_BYTES ? zlib.gunzipSync(bytes, options) : gunzip(bytes, options);
}

/** A record's body, with its Content-Encoding undone. */
export async function bodyOf(compressed: Buffer): Promise<Buffer> {
  const record = await unzipped(compressed);
  const { start, end, coding } = findPayload(record);
  const payload = record.subarray(start, end);
  return coding === 'gzip' ? unzipped(payload) : coding === 'br' ? unbrotli(payload) : payload;
}

/** The body in a `largeRecord`. Damage may show only after the last piece. */
export async function* largeBodyOf(compressed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let heads = Buffer.alloc(0);
  let left: number | undefined;
  for await (let chunk of pipeline(compressed, zlib.createGunzip({ chunkSize: 1 << 20 }), () => {})) {
    if (left === undefined) {
      heads = Buffer.concat([heads, chunk]);
      if (heads.length < HEADS_BYTES) continue;
      const { start, end } = findPayload(heads);
      [chunk, left] = [heads.subarray(start), end - start];
    }
    if (left > 0) yield chunk.subarray(0, left);
    left -= chunk.length;
  }
  if (left === undefined || left > 0) throw new Error('the record is cut short');
}
