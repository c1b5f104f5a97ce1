import { startOrigin } from '@steadfetch/testkit';
import pg from 'pg';
import { expect, test } from 'vitest';
import { eventually, latch, quick, start } from '../../sdk/test/harness.ts';

const next = (href) => `<a rel=next href="${href}">More</a>`;
const link = (href, text = 'here') => `<a href="${href}">${text}</a>`;
const pathsOf = (site) => site.hits.map((hit) => hit.path).sort();
const codesOf = async (run) => (await run.status()).problems.map(({ code }) => code);
/** A text is a page's body, and a number its status. */
const siteOf = (pages) =>
  startOrigin(({ path }) =>
    typeof pages[path] === 'number' ? { status: pages[path] } : { body: pages[path] ?? path },
  );

test('a rel=next that is not found is a dead link, and one that fails otherwise breaks its chain', async () => {
  const { steadfetch } = await start();
  const site = await siteOf({ '/dead': next('/404'), '/404': 404, '/broken': next('/403'), '/403': 403 });
  const crawl = (path, policy = quick()) => steadfetch.fetch([site.url(path)], { policy, follow: 'links' });
  expect(await codesOf(await crawl('/dead'))).toEqual([]);
  expect(await codesOf(await crawl('/dead', quick({ next: { selector: 'a' } })))).toEqual(['broken_chain']);
  expect(await codesOf(await crawl('/broken'))).toEqual(['broken_chain']);
  const accepting = await crawl('/broken', quick({}, { require: { accept: ['broken_chain'] } }));
  expect([await codesOf(accepting), await accepting.warnings()]).toEqual([[], [expect.stringMatching(/broken chain/)]]);
});

test('a chain keeps its depth, even with one body, and ends at 10,000 pages unless --max-pages is given', async () => {
  const { steadfetch, env } = await start();
  const counted = latch();
  const site = await startOrigin(() => counted.opened.then(() => ({ body: next('more/') })));
  await steadfetch.work();
  const run = await steadfetch.enqueue([site.url('/')], { policy: quick(), follow: 'links', maxDepth: 1 });
  const db = new pg.Client(env.DATABASE_URL);
  await db.connect();
  await db.query('update steadfetch.urls set chain = 9995').finally(() => db.end());
  counted.open();
  expect(await run.wait()).toMatchObject({
    ok: 5,
    problems: [{ code: 'max_depth', message: expect.stringMatching(/10,000/) }],
  });
  await steadfetch.enqueue(null, { run: run.id, maxPages: 9 });
  await eventually(() => run.status()).toMatchObject({ state: 'done', ok: 9, problems: [] });
});

test('a signed-in crawl neither follows nor checks a link that signs out', async () => {
  const { steadfetch } = await start();
  const site = await siteOf({ '/': link('/orders') + link('/logout') + link('/bye', 'Sign out') });
  const records = [{ url: site.url('/'), headers: { Cookie: 'sid=1' } }];
  const run = await steadfetch.fetch(records, { policy: quick(), follow: 'links' });
  await steadfetch.fetch(null, { run: run.id, checkLinks: true });
  expect([pathsOf(site), (await run.status()).not_followed.sign_out]).toEqual([['/', '/orders'], 2]);
});

test('a page that repeats the one before it stays a trap under wider bounds, and pages that answer 304 are none', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, headers }) => {
    const body = { '/': link('/a'), '/a': link('/b/') }[path] ?? link('more/');
    return headers['if-none-match'] ? { status: 304 } : { body, headers: { etag: '"1"' } };
  });
  const whole = { ok: 4, not_followed: { trap: 1 }, problems: [] };
  const crawl = async (input, options) =>
    (await steadfetch.fetch(input, { policy: quick(), follow: 'links', ...options })).status();
  expect(await crawl([site.url('/')], { run: 'first' })).toMatchObject(whole);
  expect(await crawl(null, { run: 'first', maxDepth: 9 })).toMatchObject(whole);
  expect(await crawl([site.url('/')], { since: 'first' })).toMatchObject(whole);
});

test('--follow next warns where it finds no next page, or is led back', async () => {
  const { steadfetch } = await start();
  const site = await siteOf({
    '/good': next('/end'),
    '/self': next('/self'),
    '/a': next('/b'),
    '/b': next('/c'),
    '/c': next('/b'),
  });
  const warnings = async (path) =>
    (await steadfetch.fetch([site.url(path)], { policy: quick(), follow: 'next' })).warnings();
  expect(await warnings('/good')).toEqual([]);
  expect(await warnings('/end')).toEqual([expect.stringMatching(/no next page/)]);
  for (const path of ['/self', '/a']) expect(await warnings(path)).toEqual([expect.stringMatching(/led back/)]);
});

test("a run keeps the number of its inputs' rejected rows, and an input that is given again counts once", async () => {
  const { steadfetch } = await start();
  const rejected = async (...urls) => (await (await steadfetch.enqueue(urls, { run: 'r' })).status()).rejected_rows;
  expect(await rejected('http://127.0.0.1/a', 'not a url')).toBe(1);
  expect(await rejected('http://127.0.0.1/a', 'not a url')).toBe(1);
  expect(await rejected('http://127.0.0.1/b', 'nor this', 'or this')).toBe(3);
  expect(await rejected('http://127.0.0.1/a', 'http://127.0.0.1/mended')).toBe(2);
});
