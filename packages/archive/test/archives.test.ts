import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { built, readWarc, type S3Server, startS3 } from '@steadfetch/testkit';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Archives, digestOf } from '../src/index.ts';
import { RangeReader } from '../src/range-reader.ts';
import { s3SettingsOf } from '../src/s3-settings.ts';

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-archive-'));
let s3: S3Server;
beforeAll(async () => {
  // A large body is compressed on a thread, which runs from dist/.
  [s3] = await Promise.all([startS3(), built('warc-thread.js')]);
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

const recordOf = (body, headers = {}, url = 'https://a.test/') =>
  open().record({ url, at: new Date(), status: 200, headers, body, digest: digestOf(body) });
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
  const locations = await archives.write(to, '../my run/é', await Promise.all(BODIES.map((body) => recordOf(body))));

  const [[name, file], ...others] = await files();
  expect([name, others]).toEqual([expect.stringMatching(/^_my_run_-\d{14}-\w{12}\.warc\.gz$/), []]);
  const responses = await readWarc(file);
  expect(responses.map(({ offset, length }) => ({ archive: to, file: name, offset, length }))).toEqual(locations);
  expect(responses.map(({ body }) => digestOf(body))).toEqual(BODIES.map((body) => digestOf(body)));
  const read = await Promise.all(locations.map((location) => archives.read(location)));
  expect(read.map((body) => digestOf(body))).toEqual(BODIES.map((body) => digestOf(body)));

  await expect(archives.read({ ...locations[2], file: 'gone.warc.gz' })).rejects.toThrow(/gone.warc.gz.*Put it back/);
  await expect(archives.read({ ...locations[3], length: 1000 })).rejects.toThrow(/is damaged at byte/);
});

test("a prefix may hold any characters, and a record's headers fit its decompressed body", async () => {
  const [archives, to] = [open(), "s3://crawls/é (1)/a+b%20c?d#'*"];
  const [location] = await archives.write(to, 'r', [await recordOf(Buffer.from('page'))]);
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

test('the endpoint and the region are read as the AWS tools read them', () => {
  const keys = { AWS_ACCESS_KEY_ID: 'id\n', AWS_SECRET_ACCESS_KEY: 'secret' };
  const baseOf = (to, env) => s3SettingsOf(to, { ...keys, ...env }).base.href;
  expect(baseOf('s3://b-1/x', {})).toBe('https://b-1.s3.us-east-1.amazonaws.com/x/');
  expect(baseOf('s3://b.1', { AWS_DEFAULT_REGION: 'cn-north-1' })).toBe('https://s3.cn-north-1.amazonaws.com.cn/b.1/');
  expect(baseOf('s3://b-1', { AWS_REGION: 'eu-west-1', AWS_DEFAULT_REGION: 'x' })).toContain('.eu-west-1.');
  expect(baseOf('s3://b-1/x', { AWS_ENDPOINT_URL: 'http://a.test:9000/s3/' })).toBe('http://a.test:9000/s3/b-1/x/');
  const both = { AWS_ENDPOINT_URL: 'http://a.test', AWS_ENDPOINT_URL_S3: 'https://b.test' };
  expect(baseOf('s3://b-1', both)).toBe('https://b.test/b-1/');
  expect(() => baseOf('s3://b-1', { AWS_ENDPOINT_URL_S3: 'minio:9000' })).toThrow('AWS_ENDPOINT_URL_S3 is not an http');
  const { credentials } = s3SettingsOf('s3://b-1', { ...keys, AWS_SESSION_TOKEN: 't' });
  expect(credentials).toEqual({ accessKeyId: 'id', secretAccessKey: 'secret', sessionToken: 't' });
});

test('neighbours share one read, and a file that fails does not fail the others', async () => {
  const [content, reads] = [randomBytes(1 << 20), []];
  const reader = new RangeReader({
    async read(file, offset, length) {
      reads.push([file, offset, length]);
      if (file === 'bad') throw new Error('bad');
      return content.subarray(offset, offset + length);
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
