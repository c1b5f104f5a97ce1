import { PassThrough } from 'node:stream';
import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import type { Result } from '../../sdk/src/index.ts';
import { collect, eventually, latch, quick, start } from '../../sdk/test/harness.ts';

const linking = (...hrefs) => ({ body: hrefs.map((href) => `<a href="${href}">to ${href}</a>`).join('') });
const moved = (location, headers = {}) => ({ status: 302, headers: { location, ...headers } });
const pathsOf = (site) => site.hits.map((hit) => hit.path).sort();
const pathOf = (url) => url && new URL(url).pathname;
const byPath = async (run, show) =>
  Object.fromEntries((await collect<Result>(run.results())).map((result) => [pathOf(result.url), show(result)]));

test('a slow page holds up no other, and lowers the depths below it, of pages stored and in flight', async () => {
  const { steadfetch } = await start();
  const [slow, inFlight] = [latch(), latch()];
  const pages = { '/': ['/slow', '/a'], '/a': ['/b'], '/b': ['/c', '/late'], '/c': ['/d'], '/late': ['/d', '/e'] };
  const site = await startOrigin(async ({ path }) => {
    if (path === '/late') await inFlight.opened;
    return path === '/slow' ? slow.opened.then(() => linking('/c', '/late')) : linking(...(pages[path] ?? ['/']));
  });
  await steadfetch.work();
  const policy = quick({ store: 'data' });
  const run = await steadfetch.enqueue([site.url('/')], { policy, follow: 'links', maxDepth: 3 });
  await eventually(() => run.status()).toMatchObject({ ok: 4, not_followed: { max_depth: 1 } });
  await eventually(() => site.hitsOf('/late')).toHaveLength(1);
  slow.open();
  await eventually(() => run.status()).toMatchObject({ ok: 6 });
  inFlight.open();
  expect(await run.wait()).toMatchObject({ total: 8, requests: 8, not_followed: { max_depth: 0 } });
  expect(await byPath(run, ({ depth, found_on }) => `${depth} ${pathOf(found_on)}`)).toMatchObject({
    '/': '0 null',
    '/c': '2 /slow',
    '/late': '2 /slow',
    '/d': '3 /c',
    '/e': '3 /late',
  });
});

test('in a tangled site every depth is the least, whatever order the pages come in', async () => {
  const { steadfetch } = await start();
  const [PAGES, MAX_DEPTH] = [400, 5];
  const pick = (page, nth, among) => (Math.imul(page * 5 + nth + 1, 0x9e3779b1) >>> 8) % among;
  const linksOf = (page) => [0, 1, 3].map((nth) => pick(page, nth, PAGES));
  const nextOf = (page) => (page % 4 === 0 ? [page + 1] : []);
  const site = await startOrigin(({ path }) => {
    const page = Number(path.slice(1));
    const next = nextOf(page).map((to) => `<a class=next href=/${to}>next</a>`);
    return { body: linking(...linksOf(page).map((to) => `/${to}`)).body + next, delayMs: pick(page, 2, 5) ? 0 : 400 };
  });
  const least = new Map<number, number>();
  const reach = (page, depth) => {
    if (depth > MAX_DEPTH || (least.get(page) ?? Infinity) <= depth) return;
    least.set(page, depth);
    for (const to of nextOf(page)) reach(to, depth);
    for (const to of linksOf(page)) reach(to, depth + 1);
  };
  reach(0, 0);

  const policy = quick({ max_concurrency: 32, next: { selector: 'a.next' } });
  const run = await steadfetch.fetch([site.url('/0')], { policy, follow: 'links', maxDepth: MAX_DEPTH });
  const depths = Object.fromEntries([...least].map(([page, depth]) => [`/${page}`, depth]));
  expect(await byPath(run, ({ depth }) => depth)).toEqual(depths);
  const beyond = new Set([...least.keys()].flatMap(linksOf).filter((page) => !least.has(page)));
  expect(await run.status()).toMatchObject({ requests: least.size, not_followed: { max_depth: beyond.size } });
  expect(least.size).toBeGreaterThan(100);
});

test('a crawl goes on from its stored pages as each bound is widened, and fetches none again', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) =>
    path.length < 6 ? linking(`${path}a`, `${path}b`, '/elsewhere', '/in/no.pdf') : linking('/in/'),
  );
  const run = await steadfetch.fetch([site.url('/in/')], { policy: quick() });
  const goOn = async (options) => (await steadfetch.fetch(null, { run: run.id, ...options })).status();
  const first = await goOn({
    follow: 'links',
    scope: 'path',
    exclude: ['*.pdf'],
    maxDepth: 1,
    policy: quick({ store: 'data' }),
  });
  expect(first).toMatchObject({ ok: 3, not_followed: { max_depth: 4, scope: 3, pattern: 3 } });
  expect(await goOn({ maxDepth: 9, maxPages: 5 })).toMatchObject({
    ok: 5,
    not_followed: { max_depth: 0, max_pages: 2 },
  });
  expect(await run.warnings()).toEqual([
    expect.stringMatching(/^--max-pages 5 left out 2 links/),
    expect.stringContaining("'/in/*' (5 URLs)"),
  ]);
  const last = await goOn({ maxPages: 99, scope: 'host' });
  expect(last).toMatchObject({ ok: 8, requests: 8, not_followed: { max_pages: 0, scope: 0, pattern: 3 } });
  expect(await run.warnings()).toEqual([]);
});

test('inputs that the cap left out count until they are given again', async () => {
  const { steadfetch } = await start();
  const urls = (await startOrigin()).urls(3);
  const leftOut = async (input, maxPages) => {
    const run = await steadfetch.enqueue(input, { run: 'list', policy: quick(), maxPages });
    return (await run.status()).not_followed.max_pages;
  };
  expect([await leftOut(urls, 1), await leftOut(urls, 1), await leftOut(null, 3), await leftOut(urls, 3)]).toEqual([
    2, 2, 2, 0,
  ]);
});

test('a mended links rule applies to the stored pages, and what a cap hides is not gone', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => linking('/a', '/b'));
  const options = { run: 'first', follow: 'links' } as const;
  await steadfetch.fetch([site.url('/')], { ...options, policy: quick({ links: ['li a@href'] }) });
  const run = await steadfetch.fetch(null, { ...options, policy: quick({ links: ['a@href'] }) });
  expect([pathsOf(site), await run.warnings()]).toEqual([['/', '/a', '/b'], []]);

  const capped = await steadfetch.fetch([site.url('/')], {
    policy: quick(),
    follow: 'links',
    maxDepth: 0,
    since: 'first',
  });
  const warnings: string[] = [];
  expect(
    await capped.export({ changed: true, stream: new PassThrough(), onWarning: (one) => warnings.push(one) }),
  ).toBe(0);
  expect(warnings).toEqual([expect.stringMatching(/learnt nothing of 2 .* --max-depth/)]);
});

test('the shallowest URL of a host goes first, also one that was found late or has moved up', async () => {
  const { steadfetch } = await start();
  const [late, busy] = [latch(), latch()];
  const deep = Array.from({ length: 60 }, (_, i) => `/deep/${i}`);
  const site = await startOrigin(({ path }) => {
    if (path.startsWith('/deep')) return busy.opened;
    return linking(...({ '/': ['/a'], '/a': deep }[path] ?? []));
  });
  const slow = await startOrigin(() => late.opened.then(() => linking(site.url('/shallow'), site.url('/deep/59'))));
  await steadfetch.work();
  const options = { policy: quick({ max_concurrency: 1 }), follow: 'links', scope: 'any' } as const;
  const run = await steadfetch.enqueue([site.url('/'), slow.url('/')], options);
  await eventually(() => run.status()).toMatchObject({ ok: 2 });
  late.open();
  await eventually(() => run.status()).toMatchObject({ ok: 3 });
  busy.open();
  expect(await run.wait()).toMatchObject({ ok: 64 });
  const order = site.hits.map((hit) => hit.path);
  expect(Math.max(order.indexOf('/shallow'), order.indexOf('/deep/59'))).toBeLessThan(order.indexOf('/deep/58'));
});

test('a page that many links redirect to is downloaded once, and a circle or a cookie check is no duplicate', async () => {
  const { steadfetch } = await start();
  const logins = Array.from({ length: 10 }, (_, i) => `/private/${i}`);
  const site = await startOrigin(({ path, headers }) => {
    const back = /back=(.*)/.exec(String(headers.cookie))?.[1];
    if (path === '/') return moved('/en/');
    if (path === '/en/') return linking('/docs', '/manual', '/help', '/ping', '/pong', '/x', '/y', '/old', ...logins);
    if (path === '/docs/') return linking('/en/', '/docs/?utm_source=self', '/docs/;jsessionid=1');
    if (path === '/old') return moved('/en/;jsessionid=7?utm_source=old');
    if (path === '/check') return moved(back);
    if (path === '/x' || path === '/y')
      return back ? linking('/docs/') : moved('/check', { 'set-cookie': `back=${path}` });
    if (path.startsWith('/login')) return linking();
    return moved(
      { '/ping': '/pong', '/pong': '/ping' }[path] ?? (logins.includes(path) ? `/login?to=${path}` : '/docs/#top'),
    );
  });
  const run = await steadfetch.fetch([site.url('/')], { policy: quick(), follow: 'links' });
  const results = await byPath(run, ({ state, reason, final_url }) => `${reason ?? state} ${pathOf(final_url)}`);
  expect([results['/docs'], results['/manual'], results['/help']].sort()).toEqual([
    'duplicate /docs/',
    'duplicate /docs/',
    'ok /docs/',
  ]);
  expect(results['/old']).toMatch(/^duplicate \/en\//);
  expect([results['/x'], results['/y']]).toEqual(['ok /x', 'ok /y']);
  expect([results['/ping'], results['/pong']].map((one) => one.split(' ')[0]).sort()).toEqual([
    'duplicate',
    'too_many_redirects',
  ]);
  expect([site.hitsOf('/docs/').length, site.hitsOf('/en/').length]).toEqual([1, 1]);
  expect(await run.status()).toMatchObject({ total: 19, skipped_duplicates: 4 });
  expect(await run.warnings()).toEqual([expect.stringContaining(`10 URLs were redirected to ${site.url('/login')};`)]);
});

test("credentials from defaults go only to the inputs' hosts, and to a host whose target sets them", async () => {
  const { steadfetch } = await start({ TOKEN: 'sesame' });
  const [linked, named, second] = await Promise.all([1, 2, 3].map(() => startOrigin(() => linking('/more'))));
  const home = await startOrigin(() => linking(...[linked, named, second].map((site) => site.url('/linked'))));
  const headers = { Authorization: 'Bearer literal', 'X-Shop': '${TOKEN}', 'Accept-Language': 'fr' };
  const policy = quick({ headers }, { targets: { [named.host]: { headers: { Authorization: 'Bearer literal' } } } });
  const input = [{ url: home.url('/'), headers: { 'x-own': '1' } }, second.url('/')];
  await steadfetch.fetch(input, { policy, follow: 'links', scope: 'any' });
  const sent = ({ hits }) => [
    ...new Set(
      hits.map(({ headers: got }) =>
        ['authorization', 'x-shop', 'accept-language', 'x-own'].filter((name) => got[name]).join(),
      ),
    ),
  ];
  expect([linked, named, second].map(sent)).toEqual([
    ['accept-language'],
    ['authorization,accept-language'],
    ['authorization,x-shop,accept-language'],
  ]);
  expect(pathsOf(linked)).toEqual(['/linked', '/more']);
});

test('--check-links asks once for each URL that is not followed, and keeps it out of the results', async () => {
  const { steadfetch } = await start();
  const elsewhere = await startOrigin(({ path }) => (path === '/dead' ? 410 : linking('/deeper')));
  const pages = {
    '/': { body: `${linking('/a', '/old', '/gone', elsewhere.url('/dead')).body}<img src=/logo.png alt=Logo>` },
    '/a': linking('/too-deep', elsewhere.url('/dead'), elsewhere.url('/fine')),
    '/old': moved('/gone'),
    '/too-deep': linking('/never'),
  };
  const site = await startOrigin(({ path }) => pages[path] ?? 404);
  const options = { policy: quick(), follow: 'links', maxDepth: 1, maxPages: 4, checkLinks: true } as const;
  const run = await steadfetch.fetch([site.url('/')], options);
  expect(await run.status()).toMatchObject({
    total: 4,
    ok: 2,
    failed: 1,
    link_checks: { total: 4, failed: 2, pending: 0 },
  });
  expect(await collect(run.results())).toHaveLength(4);
  const broken = (await collect(run.links({ broken: true }))).map(
    (link) => `${pathOf(link.found_on)} ${pathOf(link.url)} ${link.http_status}`,
  );
  expect(broken.sort()).toEqual(['/ /dead 410', '/ /gone 404', '/ /logo.png 404', '/ /old 404', '/a /dead 410']);
  expect(await collect(run.links())).toContainEqual({
    found_on: site.url('/a'),
    url: site.url('/too-deep'),
    text: 'to /too-deep',
    state: 'ok',
    reason: null,
    http_status: 200,
  });
  expect([pathsOf(elsewhere), site.hitsOf('/never')]).toEqual([['/dead', '/fine'], []]);
});

test("the checks of a session's links do not go around its proxy", async () => {
  const proxy = await startProxy(undefined, { ip: '127.0.0.2' });
  const { steadfetch } = await start({ STICKY_PROXY_URL: proxy.url() });
  const site = await startOrigin(() => ({ body: '<img src=/logo.png>' }));
  const run = await steadfetch.fetch([{ url: site.url('/'), session: 's' }], { policy: quick(), checkLinks: true });
  expect(await run.status()).toMatchObject({ total: 1, link_checks: { total: 1, failed: 0 } });
  expect((await collect(run.evidence())).map(({ proxy_route_id }) => proxy_route_id)).toEqual([
    expect.stringContaining('STICKY_PROXY_URL'),
    expect.stringContaining('STICKY_PROXY_URL'),
  ]);
});

test('nofollow outlasts a 304, and a broken chain and idle rules are named', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, headers }) => {
    if (path === '/')
      return headers['if-none-match']
        ? 304
        : { ...linking('/no'), headers: { etag: '"1"', 'x-robots-tag': 'nofollow' } };
    return path === '/list' ? linking('/list?page=2') : 404;
  });
  const targets = { [`${site.host}/list*`]: { links: ['ul a@href'], next: { selector: 'a' } } };
  const options = {
    policy: quick({}, { targets }),
    follow: 'links',
    maxDepth: 0,
    include: ['/list*', '/no', '/shop/*'],
  } as const;
  const input = [site.url('/'), site.url('/list')];
  const first = await steadfetch.fetch(input, options);
  const run = await steadfetch.fetch(input, { ...options, since: first.id });
  expect(await run.status()).toMatchObject({ total: 3, broken_chains: 1, not_followed: { nofollow: 1, max_depth: 0 } });
  expect(site.hitsOf('/')[1].headers['if-none-match']).toBe('"1"');
  expect((await run.warnings()).map((warning) => warning.split(/[;:]/)[0])).toEqual([
    '1 broken chain',
    'the links rule ul a@href matched nothing',
    '--include /no matched nothing',
    '--include /shop/* matched nothing',
  ]);
});
