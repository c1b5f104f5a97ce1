// WARC 1.1. Each record is a gzip member of its own, so it can be read alone, and a file is its records one after another.
import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { type Answer, type Headers, header, VERSION } from '@steadfetch/core';

const gunzip = promisify(zlib.gunzip);

const BLANK_LINE = Buffer.from('\r\n\r\n');
/** These describe the body as it was sent, and a record holds it decompressed. */
const OF_THE_WIRE = /^(content-(encoding|length|md5|digest)|transfer-encoding|(repr-)?digest|trailer)$/;
/** A header from a scraping API's JSON or from a browser has not been through an HTTP parser. */
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** Deflate saves nothing on these, and is at its slowest on them. */
const COMPRESSED_TYPE = /^(image\/(jpeg|png|gif|webp|avif)|video\/|audio\/|font\/woff|application\/(x-)?g?zip)/i;
/** A record of up to this size takes under a millisecond to decompress, and handing it to a thread would cost as much. */
const SMALL_RECORD = 256 << 10;

/** One response to archive. */
export interface Capture extends Pick<Answer, 'status' | 'headers'> {
  url: string;
  body: Uint8Array;
  at: Date;
  /** `digestOf(body)`. */
  digest: string;
}

/** The SHA-256 of the parts, in hex. */
export const digestOf = (...parts: Uint8Array[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');

function httpHead(status: number, headers: Headers, length: number): Buffer {
  const lines = [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`];
  for (const [name, values = []] of Object.entries(headers)) {
    if (OF_THE_WIRE.test(name) || !HEADER_NAME.test(name)) continue;
    for (const value of [values].flat()) lines.push(`${name}: ${value.replace(/[\r\n\0\u0100-\uffff]/g, ' ')}`);
  }
  return Buffer.from(`${lines.join('\r\n')}\r\ncontent-length: ${length}\r\n\r\n`, 'latin1');
}

function record(type: string, at: Date, fields: string[], block: Uint8Array[], level: number): Buffer {
  const head = [
    'WARC/1.1',
    `WARC-Type: ${type}`,
    `WARC-Record-ID: <urn:uuid:${randomUUID()}>`,
    `WARC-Date: ${at.toISOString()}`,
    ...fields,
    `WARC-Block-Digest: sha256:${digestOf(...block)}`,
    `Content-Length: ${block.reduce((length, part) => length + part.length, 0)}`,
  ];
  const whole = Buffer.concat([Buffer.from(head.join('\r\n')), BLANK_LINE, ...block, BLANK_LINE]);
  return zlib.gzipSync(whole, { level });
}

/** A `response` record, compressed at the fastest level: the default one takes half as long again to save a ninth. */
export function responseRecord({ url, at, status, headers, body, digest }: Capture): Buffer {
  const fields = [
    `WARC-Target-URI: ${url}`,
    `WARC-Payload-Digest: sha256:${digest}`,
    'Content-Type: application/http; msgtype=response',
  ];
  const level = COMPRESSED_TYPE.test(header(headers, 'content-type') ?? '') ? 0 : zlib.constants.Z_BEST_SPEED;
  return record('response', at, fields, [httpHead(status, headers, body.length), body], level);
}

/** The `warcinfo` record that a file begins with. */
export function infoRecord(file: string, run: string): Buffer {
  const info = `software: steadfetch/${VERSION}\r\nformat: WARC File Format 1.1\r\nisPartOf: ${run}\r\n`;
  const fields = [`WARC-Filename: ${file}`, 'Content-Type: application/warc-fields'];
  return record('warcinfo', new Date(), fields, [Buffer.from(info)], zlib.constants.Z_BEST_SPEED);
}

/** The body in a record that `responseRecord` made. Rejects if it is damaged, which gzip's checksum shows. */
export async function bodyOf(compressed: Buffer): Promise<Buffer> {
  // A gzip member ends with the length of its content.
  const length = compressed.readUInt32LE(compressed.length - 4);
  const options = { chunkSize: Math.min(length, SMALL_RECORD) + zlib.constants.Z_MIN_CHUNK };
  const whole = length <= SMALL_RECORD ? zlib.gunzipSync(compressed, options) : await gunzip(compressed, options);
  const httpAt = whole.indexOf(BLANK_LINE) + BLANK_LINE.length;
  return whole.subarray(whole.indexOf(BLANK_LINE, httpAt) + BLANK_LINE.length, -BLANK_LINE.length);
}
