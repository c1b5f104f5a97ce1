import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import zlib from 'node:zlib';
import { pageOf, readWarc, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, folder, quick, start } from '../../sdk/test/harness.ts';

const responsesIn = async (to) =>
  (await Promise.all(fs.readdirSync(to).map((name) => readWarc(fs.readFileSync(`${to}/${name}`))))).flat();
const bodiesOf = async (run) => (await collect(run.results())).map(({ body, body_base64 }) => [body, body_base64]);

test('bodies leave Postgres with their headers and no credential, and read as they do without an archive', async () => {
  const { steadfetch, sql } = await start({ TOKEN: 'token-secret' });
  const headers = { 'set-cookie': 'sid=cookie-secret', 'x-echo': 'cookie-secret token-secret', server: 'test' };
  const pages = {
    '/gzip': { headers: { ...headers, 'content-encoding': 'gzip' }, body: zlib.gzipSync('<h1>é</h1>') },
    '/image': { headers: { 'content-type': 'image/png' }, body: randomBytes(50_000) },
    '/legacy': { headers: { 'content-type': 'text/html' }, body: Buffer.from([0xcf, 0xf0, 0xe8]) },
    '/nul': { body: '\ufeffa\0b' },
    '/empty': { status: 204 },
    '/moved': { status: 302, headers: { location: '/target' } },
    '/missing': 404,
  };
  const [site, hook] = [await startOrigin(({ path }) => pages[path]), await startOrigin()];
  const urls = Object.keys(pages).map(site.url);
  const [to, defaults] = [folder()('warc'), { charset: 'windows-1251', headers: { authorization: 'Bearer ${TOKEN}' } }];
  const plain = await steadfetch.fetch(urls, { run: 'plain', policy: quick(defaults) });
  const policy = quick(defaults, { archive: { to }, deliver: { url: hook.url() } });
  const run = await steadfetch.fetch(urls, { run: 'r', policy });

  const expected = await bodiesOf(plain);
  expect([expected[2][0], await bodiesOf(run)]).toEqual(['При', expected]);
  const delivered = hook.hits.map((hit) => JSON.parse(hit.body));
  expect(urls.map((url) => delivered.find((result) => result.url === url).body)).toEqual(
    expected.map(([body]) => body),
  );

  const responses = await responsesIn(to);
  const results = await collect(run.results({ state: 'ok' }));
  expect(responses).toHaveLength(6);
  for (const { final_url: url, http_status: status, warc_offset: offset, warc_length: length } of results)
    expect(responses.find((response) => response.url === url)).toMatchObject({ status, offset, length });
  const zipped = responses.find(({ url }) => url === urls[0]);
  expect(zipped.headers).toMatchObject({
    server: 'test',
    'content-encoding': 'gzip',
    'content-length': String(zlib.gzipSync('<h1>é</h1>').length),
  });
  expect([String(zipped.body), JSON.stringify(zipped.headers)]).toEqual([
    '<h1>é</h1>',
    expect.not.stringMatching(/secret|cookie/),
  ]);
  expect(
    await sql(`select count(warc_file)::int as files, count(coalesce(body, body_base64))::int as bodies,
      (select count(*)::int from steadfetch.archive_backlog) as waiting from steadfetch.results where run_id = 'r'`),
  ).toEqual([{ files: 6, bodies: 0, waiting: 0 }]);
});

test('an unchanged page is not written again, and outlasts the run that wrote it', async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin(({ path, headers, nth }) => {
    if (path === '/tagged') return { status: headers['if-none-match'] ? 304 : 200, headers: { etag: '"1"' } };
    return path === '/changing' ? { body: `night ${nth}` } : 200;
  });
  const [urls, to] = [['/tagged', '/same', '/changing'].map(site.url), folder()('warc')];
  const policy = quick({ extract: { title: 'h1' } }, { archive: { to } });
  await steadfetch.fetch(urls, { run: 'before', policy: quick() });
  await steadfetch.fetch(urls, { run: 'first', since: 'before', policy });
  const second = await steadfetch.fetch(urls, { run: 'second', since: 'first', policy });
  const after = await steadfetch.fetch(urls, { run: 'after', since: 'second', policy: quick() });

  const written = (await responsesIn(to)).map(({ status, body }) => `${status} ${body}`);
  expect(written.sort()).toEqual(
    [pageOf('/same'), pageOf('/tagged'), 'night 2', 'night 3'].map((body) => `200 ${body}`),
  );
  await sql(`update steadfetch.runs set closed_at = now() - interval '1 day' where name = 'first'`);
  expect(await steadfetch.prune({ olderThanSeconds: 3600 })).toMatchObject({ runs: ['first'] });
  expect(await collect(second.results())).toMatchObject([
    { http_status: 304, changed: false, body: pageOf('/tagged'), data: { title: 'This is /tagged' } },
    { changed: false, body: pageOf('/same') },
    { changed: false, body: 'night 3' },
  ]);
  expect((await collect(after.results()))[0]).toMatchObject({ body: pageOf('/tagged'), warc_file: null });
  // The fourth is the copy that the second run compared /changing with.
  expect(await sql('select from steadfetch.bodies where warc_file is not null')).toHaveLength(4);
});

test('a run waits for an archive that it cannot read or write, says so once, and holds up no other run', async () => {
  const { steadfetch, logs } = await start();
  const [site, to] = [await startOrigin(), folder()('warc')];
  const policy = quick({}, { archive: { to } });
  await steadfetch.fetch(site.urls(3), { run: 'first', policy });
  const run = await steadfetch.enqueue(site.urls(6), { run: 'r', since: 'first', policy });
  fs.renameSync(to, `${to}.away`);
  fs.writeFileSync(to, '');
  await expect(steadfetch.enqueue(site.urls(1), { policy })).rejects.toMatchObject({ code: 'usage' });

  await steadfetch.work();
  const outage = { service: 'the archive', cause: expect.stringContaining('a file is in the way') };
  await eventually(() => run.status()).toMatchObject({ state: 'running', failed: 0, outage });
  const other = await steadfetch.enqueue([(await startOrigin()).url()], { policy: quick() });
  expect(await other.wait()).toMatchObject({ state: 'done', outage: null });
  fs.rmSync(to);
  fs.renameSync(`${to}.away`, to);
  expect(await run.wait()).toMatchObject({ state: 'done', ok: 6, requests: 6, outage: null });
  expect(await responsesIn(to)).toHaveLength(6);
  const lines = logs.filter(({ level }) => level === 'warn' || level === 'error').map(({ message }) => message);
  expect(lines).toEqual(['the archive is unavailable; waiting for it']);
});

test('links are followed from archived pages, and extract reads them and the bodies of rejected pages', async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin(({ path }) =>
    path === '/' ? { body: '<h1>home</h1><a href="/next">' } : { body: '<h2>next</h2>' },
  );
  const to = folder()('warc');
  const policyFor = (title) =>
    quick({ max_attempts: 1, extract: { title }, expect: { fields: ['title'] } }, { archive: { to } });
  await steadfetch.fetch([site.url()], { run: 'r', policy: policyFor('h1') });
  const run = await steadfetch.fetch(null, { run: 'r', follow: 'links' });
  const inFile = { warc_file: expect.any(String) };
  expect(await collect(run.results())).toMatchObject([
    { state: 'ok' },
    { state: 'failed', body: '<h2>next</h2>', ...inFile },
  ]);
  expect(await sql('select from steadfetch.results where body is not null')).toEqual([]);

  await run.extract({ policy: policyFor('h2') });
  expect(await collect(run.results())).toMatchObject([
    { state: 'failed', body: expect.stringContaining('home'), ...inFile },
    { state: 'ok', data: { title: 'next' }, body: '<h2>next</h2>', ...inFile },
  ]);
  expect(site.hits).toHaveLength(2);
});
