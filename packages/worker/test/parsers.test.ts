import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import type { Page, Result } from '../../sdk/src/index.ts';
import { collect, folder, quick, start } from '../../sdk/test/harness.ts';

const byPath = async (run, show) =>
  Object.fromEntries((await collect<Result>(run.results())).map((one) => [new URL(one.url).pathname, show(one)]));

test('a parser on a thread that throws, hangs or ends its thread fails its page alone, and the body is kept', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => ({ body: `<h1>${path}</h1>` }));
  const hooks = folder()(
    'hooks.ts',
    `import { isMainThread } from 'node:worker_threads';
    import type { Page } from 'steadfetch';
    export async function shop(page: Page): Promise<object> {
      const title = page.select('h1');
      if (title === '/throws') throw new Error('no price');
      if (title === '/rule') page.select('h1[');
      if (title === '/exits') process.exit(7);
      if (title === '/stray') void Promise.reject(new Error('left behind on purpose'));
      while (title === '/hangs');
      return title === '/list' ? [] : { title, isMainThread };
    }`,
  );
  const paths = ['/throws', '/rule', '/exits', '/hangs', '/list', '/stray', '/a', '/b'];
  const policy = quick({ parser: 'shop', timeouts: { total_seconds: 4 }, breaker: { failures: 2 } });
  const run = await steadfetch.fetch(paths.map(site.url), { policy, hooks });
  expect(await byPath(run, ({ error, data }) => error ?? data)).toEqual({
    '/throws': 'the parser shop failed: no price (hooks.ts:5)',
    '/rule': expect.stringMatching(/^the parser shop failed: rule .*\(hooks.ts:6\)$/),
    '/exits': expect.stringMatching(/its thread ended .*7/),
    '/hangs': 'the parser shop failed: it took longer than timeouts.total_seconds (4)',
    '/list': expect.stringContaining('returned an array'),
    '/stray': { title: '/stray', isMainThread: false },
    '/a': { title: '/a', isMainThread: false },
    '/b': { title: '/b', isMainThread: false },
  });
  expect(Object.values(await byPath(run, ({ body }) => body))).toEqual(paths.map((path) => `<h1>${path}</h1>`));
  expect(site.hits).toHaveLength(paths.length);
});

test('what a parser follows obeys the bounds, has no default scope or depth, and takes no credentials away', async () => {
  const { steadfetch } = await start();
  const [site, other] = [await startOrigin(() => ({ body: '<a href=/no></a>' })), await startOrigin(() => ({}))];
  const chain = (page: Page) => {
    page.follow(page.select('a.none@href'));
    for (const url of ['mailto:a@b.test', '/file.pdf', other.url('/other')]) page.follow(url);
    if (page.url.startsWith(site.url())) page.follow({ url: `/${page.depth + 1}`, meta: { from: page.depth } });
  };
  const policy = quick(
    { headers: { authorization: 'Bearer secret' } },
    { targets: { [site.host]: { parser: 'chain' } } },
  );
  const run = await steadfetch.fetch([site.url('/0')], { policy, hooks: { chain }, maxDepth: 7, exclude: ['*.pdf'] });
  expect(await run.status()).toMatchObject({ ok: 9, total: 9, not_followed: { max_depth: 1, pattern: 8 } });
  expect(await byPath(run, (one) => one)).toMatchObject({ '/7': { depth: 7, meta: { from: 6 }, data: {} } });
  expect(site.hitsOf('/7')[0].headers.authorization).toBe('Bearer secret');
  expect(other.hits.map((hit) => hit.headers.authorization)).toEqual([undefined]);
});

test('a missing parser blocks the run before any request, also for pages that do not use it', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => ({}));
  const policy = quick({}, { targets: { [`${site.host}/item/*`]: { parser: 'shop' } } });
  const run = await steadfetch.fetch([site.url('/')], { policy, hooks: { shop: 'no function' } });
  expect(await run.status()).toMatchObject({ state: 'blocked', blocked_reason: expect.stringContaining('hook shop') });
  expect(site.hits).toEqual([]);
});

test('a hooks file that does not load is refused with the cause, and no run is made', async () => {
  const [{ steadfetch }, file] = [await start(), folder()];
  const refusal = (hooks) => expect(steadfetch.fetch(['http://127.0.0.1:1/'], { hooks })).rejects;
  await refusal(file('none.js')).toThrow(/none.js: there is no such file/);
  await refusal(file('hooks.py', '')).toThrow(/must end in/);
  await refusal(file('syntax.ts', 'export function (')).toThrow(/syntax.ts:1/);
  await refusal(file('throws.js', '\nthrow new Error("no key")')).toThrow(/no key \(throws.js:2\)/);
  await refusal(file('empty.js', 'export const a = 1')).toThrow(/exports no function/);
  expect(await steadfetch.runs()).toEqual([]);
});

test("a hooks file's sign-in reaches a sitemap and its pages", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ headers }) =>
    headers['x-ticket'] ? { body: `<urlset><url><loc>${site.url('/a')}</loc></url></urlset>` } : 401,
  );
  const hooks = folder()('hooks.js', 'module.exports = { signIn: () => ({ "x-ticket": "t" }) };');
  const policy = quick({ auth: { hook: 'signIn' } });
  const run = await steadfetch.fetch([`sitemap:${site.url('/map.xml')}`], { policy, hooks });
  expect(await run.status()).toMatchObject({ ok: 1 });
});

test('the options extract and browse are refused, with what took their place', async () => {
  const { steadfetch } = await start();
  const [extract, browse] = [{ extract() {} }, { browse() {} }] as object[];
  await expect(steadfetch.fetch(['http://127.0.0.1/'], extract)).rejects.toThrow(/parser/);
  await expect(steadfetch.work(browse)).rejects.toThrow(/browser\.hook/);
  expect(await steadfetch.runs()).toEqual([]);
  const run = await steadfetch.enqueue(['http://127.0.0.1/']);
  await expect(run.extract(extract)).rejects.toThrow(/parser/);
});
