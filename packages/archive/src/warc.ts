// WARC 1.1. Each record is a gzip member of its own, so it can be read alone, and a file is its records one after another.
// gzip's checksum guards a whole record, so the only digest is the payload's, which replay tools index by.
import { createHash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { pipeline } from 'node:stream';
import zlib from 'node:zlib';
import { type Answer, type EncodedBody, header, type LargeBody, VERSION } from '@steadfetch/core';
import { compressed, FASTEST, stored } from './gzip.ts';

export const BLANK_LINE = Buffer.from('\r\n\r\n');
/** These are written anew, to fit the bytes that the record holds. */
const OF_THE_WIRE = /^(content-(encoding|length|md5|digest)|transfer-encoding|(repr-)?digest|trailer)$/;
/** A header from a scraping API's JSON or from a browser has not been through an HTTP parser. */
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
/** Deflate saves nothing on these, and is at its slowest on them. */
const COMPRESSED_TYPE = /^(image\/(jpeg|png|gif|webp|avif)|video\/|audio\/|font\/woff|application\/(x-)?g?zip)/i;

/** One page to archive, apart from its body. */
export interface Capture extends Pick<Answer, 'status' | 'headers'> {
  url: string;
  method: string;
  at: Date;
  /** The body is a browser's document, which no server sent. */
  rendered: boolean;
  /** The body's SHA-256, in hex. */
  digest: string;
}

interface Payload {
  size: number;
  digest: string;
  coding?: EncodedBody['coding'];
}

const newId = (): string => `<urn:uuid:${randomUUID()}>`;
const oneLine = (value: string): string => value.replace(/[\r\n\0\u0100-\uffff]/g, ' ');

function warcHead(type: string, id: string, at: Date, fields: string[], length: number): Buffer {
  const lines = ['WARC/1.1', `WARC-Type: ${type}`, `WARC-Record-ID: ${id}`, `WARC-Date: ${at.toISOString()}`];
  return Buffer.from(`${[...lines, ...fields].join('\r\n')}\r\nContent-Length: ${length}\r\n\r\n`);
}

function httpHead({ status, headers }: Capture, { size, coding }: Payload): Buffer {
  const lines = [`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`];
  for (const [name, values = []] of Object.entries(headers)) {
    if (OF_THE_WIRE.test(name) || !HEADER_NAME.test(name)) continue;
    for (const value of [values].flat()) lines.push(`${name}: ${oneLine(value)}`);
  }
  if (coding) lines.push(`content-encoding: ${coding}`);
  return Buffer.from(`${lines.join('\r\n')}\r\ncontent-length: ${size}\r\n\r\n`, 'latin1');
}

/** All that stands before the payload. */
function headsOf(capture: Capture, id: string, payload: Payload): Buffer[] {
  const { url, at, headers, rendered } = capture;
  const fields = [`WARC-Target-URI: ${url}`, `WARC-Payload-Digest: sha256:${payload.digest}`];
  if (rendered) {
    const type = oneLine(header(headers, 'content-type') ?? 'text/html');
    fields.push('WARC-JSON-Metadata: {"rendered":true}', `Content-Type: ${type}`);
    return [warcHead('resource', id, at, fields, payload.size)];
  }
  const http = httpHead(capture, payload);
  fields.push('Content-Type: application/http; msgtype=response');
  return [warcHead('response', id, at, fields, http.length + payload.size), http];
}

/**
 * A replay takes a response for a GET's unless a request follows it. That gives only the method, since the headers
 * and the body may hold credentials.
 */
function requestAfter({ url, method, at }: Capture, responseId: string): Buffer[] {
  if (method === 'GET') return [];
  const { host, pathname, search } = new URL(url);
  const block = Buffer.from(`${method} ${pathname}${search} HTTP/1.1\r\nhost: ${host}\r\n\r\n`);
  const fields = [
    `WARC-Target-URI: ${url}`,
    `WARC-Concurrent-To: ${responseId}`,
    'WARC-Truncated: unspecified',
    'Content-Type: application/http; msgtype=request',
  ];
  return [stored(Buffer.concat([warcHead('request', newId(), at, fields, block.length), block, BLANK_LINE]))];
}

/** A page's record. It holds `encoded` in the body's place, where that is given. */
export async function pageRecord(capture: Capture, body: Buffer, encoded?: EncodedBody): Promise<Buffer> {
  const id = newId();
  const bytes = encoded?.bytes ?? body;
  const digest = encoded ? createHash('sha256').update(bytes).digest('hex') : capture.digest;
  const heads = headsOf(capture, id, { size: bytes.length, digest, coding: encoded?.coding });
  const whole = Buffer.concat([...heads, bytes, BLANK_LINE]);
  const isCompressed = encoded || COMPRESSED_TYPE.test(header(capture.headers, 'content-type') ?? '');
  const record = isCompressed ? stored(whole) : await compressed(whole);
  const request = requestAfter(capture, id);
  return request.length > 0 ? Buffer.concat([record, ...request]) : record;
}

/** A large body's record. It is compressed only if its start shows that to be worth the time. */
export async function* largeRecord(capture: Capture, body: LargeBody): AsyncGenerator<Buffer> {
  const id = newId();
  async function* whole(): AsyncGenerator<Buffer> {
    yield* headsOf(capture, id, body);
    yield* body.chunks();
    yield BLANK_LINE;
  }
  const shrinks = (await compressed(body.start)).length < 0.9 * body.start.length;
  // An error of the source destroys the last stream, and so is thrown from here.
  yield* pipeline(whole, zlib.createGzip({ level: shrinks ? FASTEST.level : 0, chunkSize: 1 << 20 }), () => {});
  yield* requestAfter(capture, id);
}

/** The `warcinfo` record that a file begins with. */
export function infoRecord(file: string, run: string): Buffer {
  const info = Buffer.from(`software: steadfetch/${VERSION}\r\nformat: WARC File Format 1.1\r\nisPartOf: ${run}\r\n`);
  const fields = [`WARC-Filename: ${file}`, 'Content-Type: application/warc-fields'];
  return stored(Buffer.concat([warcHead('warcinfo', newId(), new Date(), fields, info.length), info, BLANK_LINE]));
}
