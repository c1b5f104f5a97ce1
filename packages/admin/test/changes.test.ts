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
    rows: [{}, {}, { http_status: 404, data: { price: '4' } }, { run_id: 'shop_1', data: { price: '5' }, body: null }],
  });
  expect((await changed(second, { rows: 'price' })).list).toEqual(list);
  expect((await changed(second, { state: 'ok' })).list).toEqual(list.slice(0, 2));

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
    rows: Array(4).fill({ change: 'changed' }),
    warnings: [expect.stringContaining('has been pruned')],
  });
});

test('a page that a run may only have missed is not gone, and the export says why', async () => {
  const { site, prices, night, changed } = await shop();
  Object.assign(prices, { '/404': '', '/flaky': '', '/cut': '' });
  await night('shop_1');
  prices['/404'] = 404;
  delete prices['/cut'];
  const doubted = async (run, why) =>
    expect(await changed(run)).toMatchObject({ list: ['/404 gone'], warnings: [expect.stringMatching(why)] });

  const inputs = [site.url('/'), `sitemap:${site.url('/sitemap.xml')}`];
  await doubted(await night('unread', {}, inputs), /1 of the pages.*sitemaps could not be read/);
  await doubted(await night('few', { maxPages: 2 }), /2 of the pages.*--max-pages/);
  await doubted(await night('list', { follow: undefined, maxPages: 1 }, ['/404', '/cut'].map(site.url)), /--max-pages/);
  // Caps that are reached and turn nothing away are no doubt.
  const exact = await night('exact', { maxPages: 3, maxDepth: 1, checkLinks: true });
  expect((await changed(exact)).list).toEqual(['/404 gone', '/cut gone']);
  prices['/flaky'] = 500;
  const run = await night('failing');
  await doubted(run, /1 of its URLs failed/);
  prices['/flaky'] = '';
  await run.retry();
  expect((await changed(run)).warnings).toEqual([expect.stringContaining('the run is running')]);
  await night('failing');
  expect(await changed(run)).toMatchObject({ list: ['/404 gone', '/cut gone'], warnings: [] });
});
