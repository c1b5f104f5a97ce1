import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import type { Result } from '../../sdk/src/index.ts';
import { collect, eventually, folder, latch, quick, start } from '../../sdk/test/harness.ts';

const rules = (price) =>
  quick({ extract: { price }, expect: { fields: ['price'] }, breaker: { failures: 1000 }, max_concurrency: 64 });
const results = (run) => collect<Result>(run.results());
const rowsIn = async (sql, table) => (await sql(`select from steadfetch.${table}`)).length;

test('pages go from failed to ok and back with their bodies, the counters and no request', async () => {
  const { steadfetch, sql } = await start();
  const headers = { 'content-type': 'text/html; charset=windows-1252' };
  const site = await startOrigin(({ path }) =>
    path === '/gone' ? 404 : { headers, body: Buffer.from(`<p class=${path[1]}>\xa3${path.slice(2)}`, 'latin1') },
  );
  const paths = [...Array.from({ length: 260 }, (_, i) => `/a${i}`), '/b1', '/gone'];
  const run = await steadfetch.fetch(paths.map(site.url), { run: 'r', policy: rules('.b') });
  expect(await run.status()).toMatchObject({ ok: 1, failed: 261, fields: { price: { pages: 261, filled: 1 } } });
  const before = await results(run);
  expect(before[0]).toMatchObject({ state: 'failed', body: '<p class=a>£0', data: {} });
  expect(await sql('select body from steadfetch.results where position = 1')).toEqual([{ body: '<p class=a>£0' }]);
  expect(await rowsIn(sql, 'pages')).toBe(1);

  expect(await run.sample(2, { policy: rules('.a') })).toMatchObject([{ data: { price: '£0' } }, { state: 'ok' }]);
  expect(await run.extract()).toMatchObject({ pages: 261, now_ok: 0, now_failed: 0 });

  const stop = new AbortController();
  const interrupted = run.extract({ policy: rules('.a'), signal: stop.signal, onProgress: () => stop.abort() });
  await expect(interrupted).rejects.toThrow(/abort/);
  expect(await run.status()).toMatchObject({ ok: 251, failed: 11 });
  expect(await run.extract()).toMatchObject({ now_ok: 10, now_failed: 1 });
  expect(await run.status()).toMatchObject({
    state: 'done',
    ok: 260,
    failed: 2,
    fields: { price: { pages: 261, filled: 260 } },
  });
  expect((await results(run)).slice(259)).toMatchObject([
    { state: 'ok', reason: null, error: null, data: { price: '£259' }, change: 'new' },
    { state: 'failed', reason: 'invalid_content', body: '<p class=b>£1', data: {} },
    { reason: 'http_status', body: null },
  ]);
  expect(await rowsIn(sql, 'pages')).toBe(260);

  await run.extract({ policy: rules('.b') });
  expect(await results(run)).toEqual(before);
  expect(site.hits).toHaveLength(paths.length);

  const { warnings } = await steadfetch.applyPolicy(rules('.a'), { run: 'r' });
  expect(warnings).toEqual([expect.stringContaining('`steadfetch extract r`')]);
  await run.retry();
  await steadfetch.fetch(null, { run: 'r' });
  expect(await rowsIn(sql, 'responses where not accepted')).toBe(0);
  await run.extract();
  await steadfetch.prune({ olderThanSeconds: 0 });
  expect([await rowsIn(sql, 'bodies'), await rowsIn(sql, 'field_counts')]).toEqual([0, 0]);
});

test('beside a fleet that is still fetching, no page is lost, miscounted or fetched twice', async () => {
  const { steadfetch } = await start();
  const rest = latch();
  const site = await startOrigin(async ({ path }) => {
    if (path.startsWith('/late')) await rest.opened;
    return { body: `<p class=a>${path}` };
  });
  const paths = ['early', 'late'].flatMap((name) => Array.from({ length: 300 }, (_, i) => `/${name}${i}`));
  await steadfetch.work();
  const run = await steadfetch.enqueue(paths.slice(0, 300).map(site.url), { run: 'r', policy: rules('.b') });
  await run.wait();
  await steadfetch.enqueue(paths.slice(300).map(site.url), { run: 'r' });
  await eventually(() => site.hits.length).toBeGreaterThan(300);

  const during = await run.extract({ policy: rules('.a'), onProgress: rest.open });
  expect(during.now_ok).toBeGreaterThanOrEqual(300);
  await run.wait();
  // The pages that were in flight had the old rules.
  await run.extract();
  expect(await run.status()).toMatchObject({ ok: 600, failed: 0, fields: { price: { pages: 600, filled: 600 } } });
  expect((await results(run)).map(({ data }) => data.price)).toEqual(paths);
  expect(site.hits).toHaveLength(600);
});

test('`change` follows the new data of both runs, and a field that is always empty is a warning', async () => {
  const { steadfetch } = await start();
  let night = 1;
  const site = await startOrigin(({ path }) => ({ body: `<b>${path === '/a' ? night : 0}</b><i>${night}</i>` }));
  const policy = (price) => ({ policy: quick({ extract: { price } }) });
  const fetch = (run) => steadfetch.fetch(['/a', '/b'].map(site.url), { run, since: 'n*', ...policy('u') });
  const first = await fetch('n1');
  night = 2;
  const second = await fetch('n2');
  const changes = async () => (await results(second)).map(({ change }) => change);
  expect(await changes()).toEqual(['same', 'same']);
  expect(await second.warnings()).toEqual([expect.stringContaining('price is empty on every page')]);
  await second.extract(policy('b'));
  expect([await changes(), await second.warnings()]).toEqual([['changed', 'changed'], []]);
  await first.extract(policy('b'));
  expect(await changes()).toEqual(['changed', 'same']);
});

test("a mended parser's links wait until the run goes on, and a run with no bodies is refused", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => ({ body: '<a href=/next></a>' }));
  const [policy, hooks] = [quick({ parser: 'p' }), { p: (page) => page.follow(page.select('a@href')) }];
  const run = await steadfetch.fetch([site.url('/')], { run: 'r', policy, hooks: { p: (page) => page.no.such } });
  expect((await results(run))[0].error).toMatch(/\(extract.test.ts:\d+\)$/);
  await expect(run.extract()).rejects.toThrow(/parser p; give --hooks/);
  expect(await run.extract({ hooks })).toMatchObject({ now_ok: 1, with_new_links: 1 });
  expect(await run.status()).toMatchObject({ state: 'done', total: 1 });
  await steadfetch.fetch(null, { run: 'r', hooks });
  expect(site.hits.map(({ path }) => path)).toEqual(['/', '/next']);

  const bare = await steadfetch.fetch([site.url('/')], { run: 'bare', policy: quick({ store: 'data' }) });
  await expect(bare.extract({ policy: rules('a') })).rejects.toThrow(/no stored body/);
  expect(await steadfetch.showPolicy({ run: 'bare' })).toContainEqual(expect.objectContaining({ value: 'data' }));
});

test('a rejected body goes to the archive, and is read from there', async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin(() => ({ body: '<b>7</b>' }));
  const policy = (price) => ({ policy: { ...rules(price), archive } });
  const archive = { to: folder()('warc') };
  const run = await steadfetch.fetch([site.url()], policy('i'));
  expect(await sql('select text from steadfetch.bodies')).toEqual([{ text: null }]);
  await run.extract(policy('b'));
  expect(await results(run)).toMatchObject([{ data: { price: '7' }, warc_file: expect.stringContaining('.warc') }]);
});

test("an item's fields are counted, and a sample shows the pages that have rules", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => ({ body: '<li><h3>Cup</h3><p>3<i><b>red</b></i></p><li><h3>Jug</h3>' }));
  const policy = (price) => {
    const items = { each: 'li', fields: { name: 'h3', price, colours: { each: 'i', fields: { name: 'b' } } } };
    return quick({}, { targets: { [`${site.host}/list/*`]: { extract: { items } } } });
  };
  const urls = [...site.urls(30), site.url('/list/1'), site.url('/list/2')];
  const run = await steadfetch.fetch(urls, { run: 'r', policy: policy('.cost') });
  const all = { pages: 2, filled: 2, unreadable: 0 };
  expect((await run.status()).fields).toEqual({
    items: all,
    'items.name': all,
    'items.price': { pages: 2, filled: 0, unreadable: 0 },
    'items.colours': all,
    'items.colours.name': all,
  });

  const sampled = await run.sample(3, { policy: policy('p') });
  expect(sampled.map(({ url }) => url)).toEqual([urls[30], urls[31], urls[0]]);
  await run.extract({ policy: policy('p') });
  expect((await run.status()).fields['items.price']).toEqual(all);
});
