import { isUtf8 } from 'node:buffer';
import zlib from 'node:zlib';
import type { Headers } from '@steadfetch/core';
import { ByteReader } from './byte-reader.ts';
import { corrupt, ENGINE_OPTIONS, gunzip, inflate, isGzip, truncated } from './inflate.ts';
import { createZstd, isZstd, unzstd } from './zstd.ts';

const DECODABLE = ['gzip', 'deflate', 'br', ...(createZstd ? ['zstd'] : [])];
const ACCEPT_ENCODING = DECODABLE.join(', ');
const ACCEPTABLE = new RegExp(`^\\s*(x-gzip|identity|${DECODABLE.join('|')})\\s*(;|$)|;\\s*q=0(\\.0*)?\\s*$`, 'i');

/** The Accept-Encoding to send. One that was copied from a browser loses the codings that this Node cannot decode. */
export function acceptEncoding(wanted: string | undefined): string {
  if (wanted === undefined) return ACCEPT_ENCODING;
  const offers = wanted.split(',').filter((offer) => ACCEPTABLE.test(offer));
  return offers.join(',').trim() || 'identity';
}

const MAX_CODINGS = 5;
/** Inflating this much holds the thread for about 2 ms. */
const MAX_AT_ONCE_BYTES = 512 * 1024;
const SNIFF_BYTES = 256;

/** The codings to undo, outermost first. A label that is no coding, such as `UTF-8` or `none`, means nothing. */
export function codingsOf(headers: Headers): string[] {
  const label = headers['content-encoding'];
  if (label === undefined) return [];
  const names = String(label).toLowerCase();
  return names.match(/\b(?:gzip|deflate|br|zstd|compress)\b/g)?.reverse() ?? [];
}

/** The decoded size of a small body with nothing odd about it, by its gzip trailer. Null leaves the body to `decode`. */
export function statedSize(codings: string[], bytes: Buffer): number | null {
  if (codings.length === 0) return bytes.length;
  if (codings.length > 1 || bytes.length < 18 || !isGzip(bytes)) return null;
  const size = bytes.readUInt32LE(bytes.length - 4);
  return size > MAX_AT_ONCE_BYTES ? null : size;
}

/** The short way, into one buffer. Null where the body is broken, or is larger than it has stated. */
export function decodeAtOnce(codings: string[], bytes: Buffer, size: number): Buffer | null {
  if (codings.length === 0) return bytes;
  try {
    return zlib.gunzipSync(bytes, { chunkSize: size + 64, maxOutputLength: Math.max(size, 1) });
  } catch {
    return null;
  }
}

const isZlib = (head: Buffer): boolean =>
  head.length >= 2 && (head.readUInt8() & 0x8f) === 8 && head.readUInt16BE() % 31 === 0;

/** One compressed byte in nine is a control character, and a short run of them is hardly ever UTF-8. */
function isText(head: Buffer, coding: string): boolean {
  if (head.some((byte) => byte < 9 || (byte > 13 && byte < 32 && byte !== 27))) return false;
  return coding === 'gzip' || head.length === SNIFF_BYTES || (head.length > 1 && isUtf8(head));
}

/** Labels are often wrong, so the bytes decide wherever they can. */
async function* undo(coding: string, source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const input = new ByteReader(source);
  const head = await input.peek(SNIFF_BYTES);
  if (head.length === 0) return;
  if (isGzip(head)) yield* gunzip(input);
  else if (isZstd(head) && createZstd) yield* unzstd(input, createZstd);
  else if (isText(head, coding)) yield* input.rest();
  else if (coding === 'br') yield* inflate(zlib.createBrotliDecompress(ENGINE_OPTIONS), input);
  else if (isZlib(head)) yield* inflate(zlib.createInflate(ENGINE_OPTIONS), input);
  else if (coding === 'deflate') yield* inflate(zlib.createInflateRaw(ENGINE_OPTIONS), input);
  else if (head.length === 1) throw truncated();
  else throw corrupt(coding === 'gzip' ? 'it is labelled gzip, and is not' : `${coding} was not asked for`);
}

/** `bounded` wraps the input of each coding, since a layer can be huge and still hold nothing. */
export function decode(
  codings: string[],
  source: AsyncIterable<Buffer>,
  bounded: (layer: AsyncIterable<Buffer>) => AsyncIterable<Buffer>,
): AsyncIterable<Buffer> {
  if (codings.length > MAX_CODINGS) throw corrupt(`it has more than ${MAX_CODINGS} codings`);
  return codings.reduce((layer, coding) => undo(coding, bounded(layer)), source);
}
