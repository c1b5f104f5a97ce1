import fs from 'node:fs';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, folder, quick, start } from '../../sdk/test/harness.ts';

const pathOf = (url) => new URL(url).pathname;

/** A shop whose pages differ on every request. A price that is a number is the page's status instead. */
async function shop() {
  const [harness, file, prices] = [await start(), folder(), {}];
  const site = await startOrigin(({ path, nth }) => {
    const links = Object.keys(prices).map((link) => `<a href=${link}></a>`);
    if (path === '/') return { body: links.join('') };
    return typeof prices[path] === 'string' ? { body: `${prices[path]}<i>${nth}</i>` } : (prices[path] ?? 404);
  });
  const policy = quick({ extract: { price: 'b' }, max_attempts: 1 });
  const night = (run, options, input = [site.url('/')]) =>
    harness.steadfetch.fetch(input, { run, follow: 'links', since: 'shop_*', policy, ...options });
  async function changed(run, options) {
    const warnings = [];
    await run.export({ out: file('out.jsonl'), changed: true, onWarning: (text) => warnings.push(text), ...options });
    const rows = fs
      .readFileSync(file('out.jsonl'), 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return { rows, warnings, list: rows.map((row) => `${pathOf(row.url ?? row.page_url)} ${row.change}`) };
  }
  return { ...harness, site, prices, night, changed };
}

test('a pattern finds last night, and data decides what is new, changed and gone', async () => {
  const { steadfetch, sql, prices, night, changed } = await shop();
  Object.assign(prices, {
    '/same': '<b>1</b>',
    '/empty': '',
    '/up': '<b>1</b>',
    '/404': '<b>4</b>',
    '/cut': '<b>5</b>',
  });
  const first = await night('shop_1');
  expect(await changed(first)).toMatchObject({ rows: Array(6).fill({ change: 'new' }), warnings: [] });
  await night('shopx9');
  Object.assign(prices, { '/up': '<b>2</b>', '/404': 404, '/new': '<b>6</b>', '/never': 410 });
  delete prices['/cut'];
  const second = await night('shop_2');

  const list = ['/up changed', '/new new', '/404 gone', '/cut gone'];
  expect(await changed(second)).toMatchObject({
    list,
    rows: [{}, {}, { http_status: 404, data: { price: '4' } }, { run_id: 'shop_2', was: { price: '5' }, body: null }],
  });
  expect((await changed(second, { rows: 'price' })).list).toEqual(list);
  expect((await changed(second, { state: 'ok' })).list).toEqual(list.slice(0, 2));

  expect((await changed(second, { fields: ['url', 'was.price'] })).rows.map((row) => row['was.price'])).toEqual([
    '1',
    null,
    '4',
    '5',
  ]);
  await expect(changed(second, { fields: ['was.prize'] })).rejects.toThrow('did you mean "was.price"');

  const stored = ['same', 'same', 'same', 'changed', null, 'new', null];
  const inView = async () =>
    (await sql(`select change from steadfetch.results where run_id = 'shop_2' order by position`)).map(
      (row) => row.change,
    );
  const both = async () => [(await collect(second.results())).map(({ change }) => change), await inView()];
  expect(await both()).toEqual([stored, stored]);

  // Without rules tonight, the bodies decide.
  const third = await night('shop_3', { policy: quick() });
  expect((await changed(third)).list).toEqual(['/same', '/empty', '/up', '/new'].map((path) => `${path} changed`));
  // A resumed run keeps its earlier run, also where that was none, and an exact name wins over a pattern.
  await Promise.all([night('shop_1'), night('shop_2'), night('*', { since: undefined })]);
  await night('literal', { since: '*' });
  expect(await sql(`select options ->> 'since' as since from steadfetch.runs order by id`)).toEqual(
    [null, 'shop_1', 'shop_1', 'shop_2', null, '*'].map((since) => ({ since })),
  );

  await sql(`update steadfetch.runs set closed_at = now() - interval '2 days' where name = 'shop_2'`);
  await steadfetch.prune({ olderThanSeconds: 86_400 });
  expect(await changed(third)).toMatchObject({
    rows: [{ was: { price: '1' } }, {}, { was: { price: '2' } }, { change: 'changed' }],
    warnings: [],
  });
  expect(await sql(`select was from steadfetch.results where run_id = 'shop_3' and url like '%/up'`)).toEqual([
    { was: { price: '2' } },
  ]);
});

test('a run that was cut asks for nothing that it missed, and nor does one that excludes it', async () => {
  const { site, prices, night, changed } = await shop();
  Object.assign(prices, { '/404': '', '/kept': '', '/cut': '' });
  await night('shop_1');
  prices['/404'] = 404;
  delete prices['/cut'];
  const cut = { list: ['/404 gone'], warnings: [expect.stringContaining('--max-pages cut it short')] };
  expect(await changed(await night('few', { maxPages: 2 }))).toMatchObject(cut);
  expect(
    await changed(await night('list', { follow: undefined, maxPages: 1 }, ['/404', '/cut'].map(site.url))),
  ).toMatchObject(cut);
  expect((await changed(await night('excluding', { exclude: ['/cut'] }))).list).toContain('/cut unlisted');
  expect(site.hitsOf('/cut')).toHaveLength(1);

  // Caps that are reached and turn nothing away cut nothing.
  const exact = await night('exact', { maxPages: 3, maxDepth: 1, checkLinks: true });
  expect((await changed(exact)).list).toEqual(['/404 gone', '/cut gone']);
  expect(await exact.status()).toMatchObject({ total: 3, link_checks: { total: 0 } });
});

test.each(['page', 'sitemap'])(
  'what a %s that failed had led to is not unlisted, though it can be gone',
  async (kind) => {
    const { steadfetch, changed } = await shop();
    const pages: Record<string, string[] | number> = {
      '/': ['/a', '/b'],
      '/a': ['/dropped', '/kept', '/1', '/2', '/3'],
      '/b': ['/child', '/sold'],
      '/child': ['/grandchild'],
    };
    const site = await startOrigin(({ path }) => {
      const links = pages[path] ?? [];
      if (typeof links === 'number') return links;
      if (kind === 'page' || !['/', '/a', '/b'].includes(path))
        return { body: `<b>${path}</b>${links.map((link) => `<a href=${link}></a>`).join('')}` };
      const [root, tag] = path === '/' ? ['sitemapindex', 'sitemap'] : ['urlset', 'url'];
      return {
        body: `<${root}>${links.map((link) => `<${tag}><loc>${site.url(link)}</loc></${tag}>`).join('')}</${root}>`,
      };
    });
    const policy = { ...quick({ extract: { name: 'b' }, max_attempts: 1 }), require: { accept: ['sitemap'] } };
    const input = [kind === 'page' ? site.url('/') : `sitemap:${site.url('/')}`];
    const night = async (run) =>
      changed(await steadfetch.fetch(input, { run, follow: 'links', since: 'shop_*', policy }));
    await night('shop_1');

    Object.assign(pages, { '/b': 500, '/sold': 404 });
    expect(await night('shop_2')).toMatchObject({
      list: ['/sold gone'],
      warnings: expect.arrayContaining([expect.stringContaining('nothing of 2 of the earlier pages')]),
    });
    pages['/a'] = ['/kept', '/1', '/2', '/3'];
    expect((await night('shop_3')).list).toEqual(['/dropped unlisted']);
    Object.assign(pages, { '/b': ['/child'], '/child': [] });
    expect((await night('shop_4')).list).toEqual(['/grandchild unlisted']);
  },
);

test("a parser sees the data of its page's copy as `was`", async () => {
  const { prices, night } = await shop();
  const options = {
    policy: quick({ parser: 'count' }),
    hooks: { count: ({ was }) => ({ nights: was === null ? 1 : was.nights + 1 }) },
  };
  prices['/a'] = '';
  await night('shop_1', options);
  expect(await collect((await night('shop_2', options)).results())).toMatchObject(
    Array(2).fill({ data: { nights: 2 } }),
  );
});

test.each(['body', 'data'])(
  'under max_age_seconds and store: %s, a crawl goes on through its copies',
  async (store) => {
    const { site, prices, night } = await shop();
    Object.assign(prices, { '/a': '<b>1</b>', '/b': '<b>2</b>' });
    const policy = quick({ extract: { price: 'b' }, store, max_age_seconds: 3600 });
    const first = await collect((await night('shop_1', { policy })).results());
    const second = await collect((await night('shop_2', { policy })).results());
    expect(second).toMatchObject(
      first.map(({ url, data, body, fetched_at }) => ({ url, data, body, fetched_at, change: 'same', attempts: 0 })),
    );
    expect(site.hits).toHaveLength(3);
  },
);
