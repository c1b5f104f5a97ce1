import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';

const linking = (...hrefs) => ({ body: hrefs.map((href) => `<a href="${href}">link</a>`).join('') });
const pathsOf = (site) => site.hits.map((hit) => hit.path);
const json = (value) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });

test('a page is found at its least depth, however slow the short way to it is', async () => {
  const { steadfetch, another } = await start();
  const elsewhere = await startOrigin();
  const links = {
    '/': ['/slow', 'fast#top', elsewhere.url('/'), 'mailto:a@example.com'],
    '/slow': ['/target'],
    '/fast': ['/detour', '/'],
    '/detour': ['/target'],
    '/target': ['/leaf'],
    '/leaf': ['/too-deep'],
  };
  const site = await startOrigin(({ path, nth }) =>
    path === '/slow' && nth === 1 ? { status: 500, delayMs: 300 } : linking(...links[path]),
  );
  await Promise.all([steadfetch.work(), (await another()).work()]);
  const run = await steadfetch.enqueue([{ url: site.url('/'), meta: { shop: 1 } }], {
    policy: quick(),
    follow: 'links',
    maxDepth: 3,
  });
  expect(await run.wait()).toMatchObject({ state: 'done', total: 6, ok: 6, requests: 7 });
  expect(new Set(pathsOf(site))).toEqual(new Set(Object.keys(links)));
  expect(elsewhere.wire().connections).toBe(0);

  const shallow = await steadfetch.enqueue([site.url('/')], { policy: quick(), follow: 'links', maxDepth: 0 });
  expect(await shallow.wait()).toMatchObject({ total: 1, ok: 1 });
});

test('--max-pages is exact over workers and hosts, and links go five deep by default', async () => {
  const { steadfetch, another } = await start();
  const endless =
    (width) =>
    ({ path }) =>
      linking(...Array.from({ length: width }, (_, i) => `${path}${i}/`));
  const [a, b, chain] = await Promise.all([startOrigin(endless(6)), startOrigin(endless(6)), startOrigin(endless(1))]);
  await Promise.all([steadfetch.work(), (await another()).work()]);
  const capped = await steadfetch.enqueue([a.url(), b.url()], { policy: quick(), follow: 'links', maxPages: 61 });
  const deep = await steadfetch.enqueue([chain.url()], { policy: quick(), follow: 'links' });
  expect(await capped.wait()).toMatchObject({ total: 61, ok: 61 });
  expect(a.hits.length + b.hits.length).toBe(61);
  expect(await deep.wait()).toMatchObject({ total: 6, ok: 6 });
});

test('--follow next goes to the end by rel=next, Link or a cursor, with its headers, and leaves a loop', async () => {
  const { steadfetch } = await start({ TOKEN: 'sesame' });
  const page = (path) => Number(/\d+$/.exec(path)?.[0] ?? 0);
  const [html, header, api] = await Promise.all([
    startOrigin(({ path }) => ({
      body: `<a href="/about">about</a><a rel="next" href="/p/${(page(path) + 1) % 8}">next</a>`,
    })),
    startOrigin(({ path }) => ({
      headers: page(path) < 7 ? { link: `</p/0>; rel="first", </p/${page(path) + 1}>; rel="next"` } : {},
    })),
    startOrigin(({ path }) => json({ next: page(path) < 7 ? `a& b-${page(path) + 1}` : null })),
  ]);
  const targets = {
    [api.host]: { next: { json: '/next', param: 'cursor' }, headers: { Authorization: `Bearer $\{TOKEN}` } },
  };
  const input = [html.url('/p/0'), { url: header.url('/p/0'), headers: { 'x-shop': 'uk' } }, api.url('/items?q=x')];
  const run = await steadfetch.fetch(input, { policy: quick({}, { targets }), follow: 'next' });
  expect(await run.status()).toMatchObject({ total: 24, ok: 24, requests: 24 });
  expect(header.hits.map((hit) => hit.headers['x-shop'])).toEqual(Array(8).fill('uk'));
  expect(api.hits.map((hit) => hit.headers.authorization)).toEqual(Array(8).fill('Bearer sesame'));
  expect([...new URL(api.url(api.hits[7].path)).searchParams]).toEqual([
    ['q', 'x'],
    ['cursor', 'a& b-7'],
  ]);
});

test('links stay in their session, and those of a page that is retried later are followed', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) => {
    if (path === '/') return { ...linking('/a', '/b'), headers: { 'set-cookie': 'visit=1' } };
    return path === '/b' ? (nth === 1 ? 404 : linking('/c')) : linking('/');
  });
  const run = await steadfetch.fetch([{ url: site.url('/'), session: 's' }], { policy: quick(), follow: 'links' });
  expect(site.hits.map((hit) => [hit.path, hit.headers.cookie])).toEqual([
    ['/', undefined],
    ['/a', 'visit=1'],
    ['/b', 'visit=1'],
  ]);
  await run.retry();
  await steadfetch.fetch(null, { run: run.id });
  expect(await run.status()).toMatchObject({ state: 'done', total: 4, ok: 4 });
  expect(site.hitsOf('/c')[0].headers.cookie).toBe('visit=1');
});

test('an input keeps depth 0 and its own meta, also where a link has led to it before it is read', async () => {
  const { steadfetch } = await start();
  const [more, added] = [latch(), latch()];
  const site = await startOrigin(({ path }) =>
    path === '/slow' ? added.opened : linking({ '/a': '/b', '/b': '/c' }[path] ?? '/a'),
  );
  async function* input() {
    yield* [{ url: site.url('/a'), meta: { row: 1 } }, site.url('/slow')];
    await more.opened;
    yield { url: site.url('/b'), meta: { row: 2 } };
  }
  const fetching = steadfetch.fetch(input(), { policy: quick(), follow: 'links', maxDepth: 1, onAdded: added.open });
  await eventually(() => steadfetch.runs()).toMatchObject([{ total: 3 }]);
  more.open();
  expect(await collect((await fetching).results())).toMatchObject([
    { url: site.url('/a'), meta: { row: 1 } },
    { url: site.url('/slow') },
    { url: site.url('/b'), meta: { row: 2 } },
    { url: site.url('/c') },
  ]);
});
