import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import http from 'node:http';
import zlib from 'node:zlib';
import { readWarc } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { collect, folder, quick, start } from '../../sdk/test/harness.ts';

const digestOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const [OLD, NEW] = [randomBytes(300_000), randomBytes(300_000)];

/** Serves what `fileAt(path, nth)` describes. It obeys Range unless told otherwise, and hangs up after `most` bytes. */
async function serve(fileAt) {
  const ranges = {};
  const server = http.createServer((request, response) => {
    const path = request.url.split('?')[0];
    if (path === '/robots.txt') return response.writeHead(404).end();
    ranges[path] ??= [];
    const asked = Number(/\d+/.exec(request.headers.range)?.[0] ?? 0);
    const { bytes, headers, status, most = Infinity, from = asked } = fileAt(path, ranges[path].push(asked), request);
    if (status) return response.writeHead(status).end();
    const range = from ? { 'content-range': `bytes ${from}-${bytes.length - 1}/${bytes.length}` } : {};
    response.writeHead(from ? 206 : 200, { 'content-length': bytes.length - from, ...range, ...headers });
    if (from + most >= bytes.length) response.end(bytes.subarray(from));
    else response.write(bytes.subarray(from, from + most), () => response.socket?.end());
  });
  await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
  onTestFinished(() => void server.close());
  return { ranges, url: (path) => `http://127.0.0.1:${server.address().port}${path}` };
}

test('a download goes on where that is safe, and two versions are never joined', async () => {
  const v1 = { bytes: OLD, headers: { etag: '"1"' }, most: 120_000 };
  const v2 = { bytes: NEW, headers: { etag: '"2"' } };
  // Each has the answers in their order, the bytes that were asked from, the file that is stored, and its attempts.
  const cases = {
    '/drops': [[v1], [0, 120_000, 240_000], OLD, 1],
    '/early': [
      [
        { ...v1, most: 10 },
        { ...v1, most: Infinity },
      ],
      [0, 10],
      OLD,
      1,
    ],
    '/changed': [[v1, { ...v2, from: 0 }], [0, 120_000], NEW, 1],
    '/ignores-if-range': [[v1, v2], [0, 120_000, 0], NEW, 1],
    '/other-range': [[v1, { ...v1, from: 5 }, v2], [0, 120_000, 0], NEW, 1],
    '/shrunk': [[v1, { status: 416 }, v2], [0, 120_000, 0], NEW, 1],
    '/bad-moment': [[v1, { status: 500 }, v1], [0, 120_000, 120_000, 240_000], OLD, 2],
    '/weak': [[{ ...v1, headers: { etag: 'W/"1"' } }, v2], [0, 0], NEW, 2],
    '/no-further': [[{ ...v1, from: 0 }], [0, 120_000, 120_000], null, 2],
  };
  const site = await serve((path, nth) => cases[path][0][nth - 1] ?? cases[path][0].at(-1));
  const { steadfetch } = await start();
  const run = await steadfetch.fetch(Object.keys(cases).map(site.url), { policy: quick({ max_attempts: 2 }) });
  const got = (await collect(run.results())).map(({ url, body_base64, attempts, http_status }) => [
    site.ranges[new URL(url).pathname],
    body_base64 && [http_status, digestOf(Buffer.from(body_base64, 'base64'))],
    attempts,
  ]);
  expect(got).toEqual(
    Object.values(cases).map(([, ranges, file, attempts]) => [
      ranges,
      file ? [200, digestOf(file)] : undefined,
      attempts,
    ]),
  );
});

test('no record has a credential that a body repeats, whether that is compressed or large', async () => {
  const key = 'key-0123456789abcdef';
  // The key lies across every boundary between two pieces of the large body.
  const line = `${key} `;
  const large = Buffer.from(line.repeat(Math.ceil((33 << 20) / line.length)));
  const files = {
    '/zipped': { bytes: zlib.gzipSync(line), headers: { 'content-type': 'text/plain', 'content-encoding': 'gzip' } },
    '/large': { bytes: large, headers: { 'content-type': 'text/plain', etag: '"1"' }, most: 20_000_000 },
  };
  const site = await serve((path) => files[path]);
  const { steadfetch } = await start({ KEY: key });
  const to = folder()('warc');
  const policy = quick({ max_body_bytes: 1e12, query: { api_key: '${KEY}' } }, { archive: { to } });
  const run = await steadfetch.fetch(Object.keys(files).map(site.url), { policy });
  const results = await collect(run.results());
  expect(results).toMatchObject([{ body: '[redacted:KEY] ' }, { state: 'ok', body: null, attempts: 1 }]);
  const bodies = await Promise.all(
    results.map(async ({ warc_file }) => digestOf((await readWarc(fs.readFileSync(`${to}/${warc_file}`)))[0].body)),
  );
  expect(bodies).toEqual([1, large.length / line.length].map((count) => digestOf('[redacted:KEY] '.repeat(count))));
  expect(fs.readdirSync(to)).toHaveLength(2);
});

test('a disk that takes no large body blocks the run, and costs its URL no attempt', async () => {
  const to = folder()('warc');
  const site = await serve((_, nth) => {
    fs.rmSync(to, { recursive: true, force: true });
    if (nth === 1) fs.writeFileSync(to, 'in the way');
    return { bytes: Buffer.alloc(33 << 20) };
  });
  const { steadfetch } = await start();
  const options = { run: 'r', policy: quick({ max_body_bytes: 1e9, max_attempts: 1 }, { archive: { to } }) };
  const blocked = await (await steadfetch.fetch([site.url('/f')], options)).status();
  expect([blocked.state, JSON.stringify(blocked)]).toEqual(['blocked', expect.stringContaining('make room there')]);
  fs.rmSync(to);
  const run = await steadfetch.fetch([site.url('/f')], options);
  expect(await collect(run.results())).toMatchObject([{ state: 'ok', attempts: 1 }]);
});
