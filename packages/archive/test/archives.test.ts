import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { readWarc, type S3Server, startS3 } from '@steadfetch/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Archives, bodyOf } from '../src/index.ts';
import { RangeReader } from '../src/range-reader.ts';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-archive-'));
let s3: S3Server;
beforeAll(async () => {
  s3 = await startS3();
});
afterAll(async () => {
  fs.rmSync(root, { recursive: true });
  await s3?.stop();
});

function open(env = {}) {
  const archives = new Archives({ ...s3.env, ...env });
  onTestFinished(() => archives.close());
  return archives;
}

const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const captureOf = (body, more = {}) => ({
  url: 'https://a.test/',
  method: 'GET',
  at: new Date(),
  status: 200,
  headers: {},
  digest: digestOf(body),
  ...more,
});
const recordOf = (body, headers = {}) => open().record(captureOf(body, { headers }), body);
const newFile = (archive, run = 'r') => ({ archive, run, file: open().newFileName(run, 'id') });
const BODIES = ['', '\r\n\r\n', 'WARC/1.1\r\n\r\nHTTP/1.1 200 OK\r\n\r\né', randomBytes(3 << 20)].map((body) =>
  Buffer.from(body),
);

const filesIn = (folder) => new Map(fs.readdirSync(folder).map((name) => [name, fs.readFileSync(`${folder}/${name}`)]));

test.each([
  ['a folder', `${root}/new/folder`, () => filesIn(`${root}/new/folder`)],
  ['S3', 's3://crawls/nightly/shop', () => s3.files('nightly/shop')],
])('a file in %s is read by warcio, and each body by its place', async (_, to, files) => {
  const archives = open();
  await archives.check(to);
  const locations = await archives.write(
    newFile(to, '../my run/é'),
    await Promise.all(BODIES.map((body) => recordOf(body))),
  );

  const [[name, file], ...others] = await files();
  expect([name, others]).toEqual([expect.stringMatching(/^_my_run_-\d{14}-id-\w{12}\.warc\.gz$/), []]);
  const responses = await readWarc(file);
  expect(responses.map(({ offset, length }) => ({ archive: to, file: name, offset, length }))).toEqual(locations);
  expect(responses.map(({ body }) => digestOf(body))).toEqual(BODIES.map((body) => digestOf(body)));
  const read = await Promise.all(locations.map((location) => archives.read(location)));
  expect(read.map((body) => digestOf(body))).toEqual(BODIES.map((body) => digestOf(body)));

  await expect(archives.read({ ...locations[2], file: 'gone.warc.gz' })).rejects.toThrow(/gone.warc.gz.*Put it back/);
  await expect(archives.read({ ...locations[3], length: 1000 })).rejects.toThrow(/is damaged at byte/);

  const bytes = randomBytes(9 << 20);
  const large = { size: bytes.length, digest: digestOf(bytes), start: bytes.subarray(0, 9000), chunks: () => [bytes] };
  const location = await archives.writeLarge(newFile(to), captureOf(bytes), large);
  const [record] = await readWarc((await files()).get(location.file));
  expect([digestOf(record.body), record.length]).toEqual([large.digest, location.length]);
  expect(digestOf(await buffer(archives.readLarge(location)))).toBe(large.digest);
  await expect(buffer(archives.readLarge({ ...location, length: location.length - 9 }))).rejects.toThrow(/is damaged/);
  for (let twice = 0; twice < 2; twice++) await archives.remove(to, location.file);
  expect([...(await files()).keys()]).toEqual([name]);
});

test("a prefix may hold any characters, and a record's headers fit its decompressed body", async () => {
  const [archives, to] = [open(), "s3://crawls/é (1)/a+b%20c?d#'*"];
  const [location] = await archives.write(newFile(to), [await recordOf(Buffer.from('page'))]);
  expect(String(await archives.read(location))).toBe('page');

  const wire = { 'content-encoding': 'br', 'content-length': '1', 'transfer-encoding': 'chunked', 'no name': 'x' };
  const record = await recordOf(Buffer.from('page'), { ...wire, vary: ['a', 'b'], note: 'one\r\n\r\ntwo' });
  const [{ status, headers, body }] = await readWarc(record);
  expect([status, String(body)]).toEqual([200, 'page']);
  expect(headers).toEqual({ 'content-length': '4', vary: expect.stringMatching(/^a, ?b$/), note: 'one    two' });
});

test('a wrong bucket, key or folder is named with its fix, and no credential', async () => {
  fs.writeFileSync(`${root}/file`, '');
  const cases = [
    ['s3://other', {}, /404 NoSuchBucket\. Make the bucket/],
    ['s3://crawls', { AWS_ACCESS_KEY_ID: 'wrong-key' }, /403 InvalidAccessKeyId\. Check AWS_ACCESS_KEY_ID/],
    ['s3://crawls', { AWS_SECRET_ACCESS_KEY: 'wrong-key' }, /403 SignatureDoesNotMatch\. Check AWS_SECRET_ACCESS_KEY/],
    ['s3://crawls', { AWS_SECRET_ACCESS_KEY: '' }, /AWS_SECRET_ACCESS_KEY is not set/],
    ['s3://crawls', { AWS_SESSION_TOKEN: 'wrong-key\nline' }, /AWS_SESSION_TOKEN holds a character/],
    ['s3://crawls', { AWS_ENDPOINT_URL_S3: 'minio:9000' }, /AWS_ENDPOINT_URL_S3 is not an http/],
    [`${root}/file/below`, {}, /a file is in the way\. Check archive.to/],
  ];
  for (const [to, env, message] of cases) {
    const error = await open(env)
      .check(to)
      .catch((error) => error);
    expect(error).toMatchObject({ name: 'ArchiveError', transient: false, message: expect.stringMatching(message) });
    expect(error.message).not.toMatch(/wrong-key|test-key|test-secret/);
  }
});

test('a record holds a body as it came, and says how it was had', async () => {
  const body = Buffer.from(randomBytes(100_000).toString('hex'));
  const make = async (more, encoded?) => {
    const record = await open().record(captureOf(body, more), body, encoded);
    expect(digestOf(await bodyOf(record))).toBe(digestOf(body));
    return zlib.gunzipSync(record);
  };
  for (const [coding, bytes] of [
    ['gzip', zlib.gzipSync(body)],
    ['br', zlib.brotliCompressSync(body)],
  ]) {
    const record = await make({}, { coding, bytes });
    expect(record.includes(bytes)).toBe(true);
    expect(String(record)).toContain(`content-encoding: ${coding}\r\ncontent-length: ${bytes.length}\r\n`);
    expect(String(record)).toContain(`sha256:${digestOf(bytes)}`);
  }
  expect(String(await make({ rendered: true }))).toMatch(/^WARC\/1.1\r\nWARC-Type: resource.*"rendered":true/s);
  expect(String(await make({ method: 'POST' }))).toMatch(
    /Record-ID: (\S+).*Type: request.*Concurrent-To: \1.*POST \/ HTTP/s,
  );
});

test('a store that ignores Range, or breaks off, is still read; a write has a checksum, as Object Lock needs', async () => {
  let [file, reads] = [Buffer.alloc(0), 0];
  const server = http.createServer(async (request, response) => {
    if (request.method === 'PUT') {
      file = await buffer(request);
      return response.writeHead(request.headers['x-amz-checksum-crc32'] ? 200 : 400).end();
    }
    response.writeHead(200, { 'content-length': file.length });
    return reads++ > 0 ? response.end(file) : response.write(file.subarray(0, 100_000), () => response.socket.end());
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  const archives = open({ AWS_ENDPOINT_URL_S3: `http://127.0.0.1:${server.address().port}` });
  const [, location] = await archives.write(newFile('s3://b'), [await recordOf(BODIES[2]), await recordOf(BODIES[3])]);
  expect([digestOf(await archives.read(location)), reads]).toEqual([digestOf(BODIES[3]), 2]);
});

test('neighbours share one read, and a file that fails does not fail the others', async () => {
  const [content, reads] = [randomBytes(1 << 20), []];
  const reader = new RangeReader({
    async *read(file, offset, length) {
      reads.push([file, offset, length]);
      if (file === 'bad') throw new Error('bad');
      yield content.subarray(offset, offset + length);
    },
  });
  const offsets = [900_000, 5000, 0, 0, 100];
  const failing = expect(reader.read('bad', 0, 10)).rejects.toThrow('bad');
  const parts = await Promise.all(offsets.map((offset) => reader.read('a', offset, 100)));
  await failing;
  expect(parts).toEqual(offsets.map((offset) => content.subarray(offset, offset + 100)));
  expect(reads).toEqual([
    ['a', 0, 5100],
    ['a', 900_000, 100],
    ['bad', 0, 10],
  ]);
});
