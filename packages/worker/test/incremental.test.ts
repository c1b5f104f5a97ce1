import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';

const DATE = 'Tue, 03 Mar 2026 10:00:00 GMT';

/** Pages under /etag and /date have that validator, and the others none. */
const siteOf = (pages) =>
  startOrigin(({ path, headers }) => {
    const body = pages[path];
    if (body === undefined) return 404;
    const etag = `"${Buffer.from(body).toString('hex')}"`;
    if (headers['if-none-match'] === etag || headers['if-modified-since'] === DATE) return { status: 304, body: '' };
    const validators = path.startsWith('/etag') ? { etag } : path.startsWith('/date') ? { 'last-modified': DATE } : {};
    return { body, headers: { ...validators, ...(Buffer.isBuffer(body) && { 'content-type': 'image/png' }) } };
  });

test('--since asks conditionally, keeps bodies through a chain of runs, and tells what changed', async () => {
  const { steadfetch } = await start();
  const image = Buffer.from([0x89, 0, 0xff]);
  const pages = {
    '/etag/same': 'one',
    '/etag/edited': 'two',
    '/etag/image': image,
    '/date': 'three',
    '/same': 'four',
    '/edited': 'five',
  };
  const site = await siteOf(pages);
  const urls = [...Object.keys(pages), '/new'].map(site.url);
  const night = async (run, since) =>
    collect((await steadfetch.fetch(urls, { run, since, policy: quick() })).results());
  await night('mon');
  Object.assign(pages, { '/etag/edited': 'TWO', '/edited': 'FIVE', '/new': 'six' });
  expect(
    (await night('tue', 'mon')).map((result) => [
      result.http_status,
      result.changed,
      result.body ?? result.body_base64,
    ]),
  ).toEqual([
    [304, false, 'one'],
    [200, true, 'TWO'],
    [304, false, image.toString('base64')],
    [304, false, 'three'],
    [200, false, 'four'],
    [200, true, 'FIVE'],
    [200, true, 'six'],
  ]);
  const third = await night('wed', 'tue');
  expect(third.map((result) => result.http_status)).toEqual([304, 304, 304, 304, 200, 200, 200]);
  expect(third.filter((result) => result.changed)).toEqual([]);
  expect(third[0]).toMatchObject({ body: 'one', content_type: expect.stringContaining('text/html') });
});

test('a crawl goes on through pages that have not changed', async () => {
  const { steadfetch } = await start();
  const pages = { '/etag/': '<a href="a">a</a>', '/etag/a': '<a href="b">b</a>', '/etag/b': 'end' };
  const site = await siteOf(pages);
  const options = { policy: quick(), follow: 'links' };
  await steadfetch.fetch([site.url('/etag/')], { ...options, run: 'mon' });
  Object.assign(pages, { '/etag/b': '<a href="c">c</a>', '/etag/c': 'end' });
  const run = await steadfetch.fetch([site.url('/etag/')], { ...options, since: 'mon' });
  expect((await collect(run.results())).map((result) => result.http_status)).toEqual([304, 304, 200, 200]);
});

test('store keeps the body, the data or the status, and --since works from each', async () => {
  const { steadfetch, sql } = await start();
  const site = await siteOf({ '/etag': '<h1> Kettle </h1><b>12</b>' });
  const once = async (run, settings, since) => {
    const fetched = await steadfetch.fetch([site.url('/etag')], { run, since, policy: quick(settings) });
    return (await collect(fetched.results()))[0];
  };
  const extract = { name: 'h1' };
  expect(await once('data', { store: 'data', extract })).toMatchObject({ body: null, data: { name: 'Kettle' } });
  expect(await once('status', { store: 'status' })).toMatchObject({ state: 'ok', http_status: 200, body: null });
  expect(await sql('select html, raw from steadfetch.pages')).toEqual(Array(2).fill({ html: null, raw: null }));

  expect(await once('same', { store: 'data', extract }, 'data')).toMatchObject({
    http_status: 304,
    changed: false,
    data: { name: 'Kettle' },
  });
  expect(await once('body', {}, 'data')).toMatchObject({ http_status: 200, body: expect.stringContaining('Kettle') });
  expect(await once('from body', { store: 'data', extract: { price: 'b' } }, 'body')).toMatchObject({
    http_status: 304,
    data: { price: '12' },
  });
  expect((await once('from status', { store: 'data', extract }, 'status')).data).toEqual({ name: 'Kettle' });
  expect((await once('other fields', { store: 'data', extract: { price: 'b' } }, 'data')).data).toEqual({
    price: '12',
  });
});

test('a 304 stands neither for data of another selector, nor for a page without its Link', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, headers }) =>
    headers['if-none-match']
      ? { status: 304, body: '' }
      : { body: '<b>old</b><i>new</i>', headers: { etag: '"1"', link: path === '/' ? '</2>; rel="next"' : undefined } },
  );
  const fetched = async (run, defaults, options = {}) =>
    collect((await steadfetch.fetch([site.url()], { run, policy: quick(defaults), ...options })).results());
  const data = (p) => ({ store: 'data', extract: { p } });

  await fetched('data', data('b'));
  expect(await fetched('same', data('b'), { since: 'data' })).toMatchObject([{ http_status: 304, data: { p: 'old' } }]);
  expect(await fetched('other', data('i'), { since: 'same' })).toMatchObject([{ data: { p: 'new' }, changed: true }]);
  const strict = { ...data('b'), expect: { contains: 'price' } };
  expect(await fetched('strict', strict, { since: 'same' })).toMatchObject([{ reason: 'invalid_content' }]);

  await fetched('body', {});
  expect(await fetched('paged', {}, { since: 'body', follow: 'next' })).toMatchObject([
    { http_status: 304 },
    { url: site.url('/2') },
  ]);
});
