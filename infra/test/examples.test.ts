import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { transformSync } from 'esbuild';
import { parquetReadObjects } from 'hyparquet';
import { expect, onTestFinished, test } from 'vitest';
import { serving, TOKEN } from '../../apps/dashboard/test/serving.ts';
import { connect } from '../../packages/sdk/src/index.ts';
import { built, freshServices, pdfOf, pdfText, startOrigin } from '../../packages/testkit/src/index.ts';
import { ROOT } from '../scripts/workspace.mjs';
import { run, scratch } from './command.ts';

const linesOf = (text) => text.trim().split('\n');

/** An empty folder, `steadfetch` on PATH, and a fleet that may fetch from loopback. */
async function user() {
  const [cwd, services] = [scratch(), await freshServices()];
  fs.symlinkSync(await built('cli.js'), path.join(cwd, 'steadfetch'));
  const env = { ...services.env, PATH: `${cwd}:${process.env.PATH}` };
  const fleet = await connect({ env });
  onTestFinished(() => fleet.close());
  await fleet.applyPolicy({ allow_private: true });
  const example = (name) => path.join(ROOT, 'examples', name);
  const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  return {
    fleet,
    read,
    table: (name) => parquetReadObjects({ file: new Uint8Array(fs.readFileSync(path.join(cwd, name))).buffer }),
    bytes: (name) => fs.readFileSync(path.join(cwd, name)),
    results: (name) => linesOf(read(name)).map((line) => JSON.parse(line)),
    shell: (name, site, more = {}) => run([example(name), site.url?.() ?? site], { cwd, env: { ...env, ...more } }),
    // In the root folder, `steadfetch` is the built package.
    script: (name, site) => {
      const input = transformSync(fs.readFileSync(example(name), 'utf8'), { loader: 'ts' }).code;
      return run([process.execPath, '--input-type=module', '-', site.url()], { cwd: ROOT, env, input });
    },
  };
}

const SHOP = {
  '/': ['kettle', 'toaster', 'frother'].map((name) => `<a href="/products/${name}">${name}</a>`).join(''),
  '/products/kettle': '<p class="price">24.90</p><p class="stock">in stock</p>',
  '/products/toaster': '<p class="price">31.00</p><p class="stock">sold out</p>',
  '/products/frother': '<p>No longer sold</p>',
};
const startShop = () => startOrigin((hit) => ({ body: SHOP[hit.path] }));

test('prices: the sheet comes back with new columns', async () => {
  const [{ shell, read }, shop] = [await user(), await startShop()];
  await shell('prices/run.sh', shop);
  expect(parse(read('prices.csv'), { columns: true, bom: true })).toMatchObject([
    { sku: 'K-100', name: 'Kettle', price: '24.90', stock: 'in stock' },
    { sku: 'T-220', name: 'Toaster, two slots', price: '31.00', stock: 'sold out' },
    { sku: 'M-031', price: '', reason: 'invalid_content' },
  ]);
});

test('api-pages: every page is fetched with the token', async () => {
  const { shell, results } = await user();
  const api = await startOrigin(({ path, headers }) => {
    if (headers.authorization !== 'Bearer open-sesame') return 401;
    const page = Number(path.split('cursor=')[1] ?? 0);
    const body = JSON.stringify({ items: [`item ${page}`], next_cursor: page < 2 ? String(page + 1) : null });
    return { headers: { 'content-type': 'application/json' }, body };
  });
  await shell('api-pages/run.sh', api, { API_TOKEN: 'open-sesame' });
  expect(results('items.jsonl').flatMap(({ data }) => data.items)).toEqual(['item 0', 'item 1', 'item 2']);
});

test('search-api: each POST is paged to its end, past a 503', async () => {
  const { shell, bytes } = await user();
  const api = await startOrigin(({ body, nth }) => {
    if (nth === 3) return 503;
    const { zip, after = 0 } = JSON.parse(body).variables;
    const stores = [{ id: Number(zip + after), name: 'Shop', rating: 4.5 }];
    const data = { stores, pageInfo: { endCursor: after + 1, hasNextPage: after < 1 } };
    return { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ data }) };
  });
  await shell('search-api/run.sh', api);
  const rows = await parquetReadObjects({ file: new Uint8Array(bytes('stores.parquet')).buffer });
  expect(rows.map(({ id }) => id).sort()).toEqual([101150n, 101151n, 803310n, 803311n]);
  expect(rows[0]).toMatchObject({ zip: '10115', rating: 4.5 });
});

test('mirror: the second night downloads only the page that changed', async () => {
  const { shell, results } = await user();
  const pages = { '/': '<a href="/a">a</a><a href="/b">b</a>', '/a': 'first', '/b': 'same' };
  const downloads = [];
  const docs = await startOrigin(({ path, headers }) => {
    const etag = `"${pages[path].length}"`;
    if (headers['if-none-match'] === etag) return 304;
    downloads.push(path);
    return { headers: { etag }, body: pages[path] };
  });
  await shell('mirror/run.sh', docs);
  pages['/a'] = 'second';
  await shell('mirror/run.sh', docs);
  expect(downloads.slice(3)).toEqual(['/a']);
  expect(results('mirror.jsonl')).toMatchObject([
    { body: pages['/'], changed: false },
    { body: 'second', changed: true },
    { body: 'same', changed: false },
  ]);
});

test('large-file: a body that is too large for memory arrives as a file', async () => {
  const { shell, results, read } = await user();
  const body = 'a line of a dump\n'.repeat(2_000_000);
  await shell('large-file/run.sh', (await startOrigin(() => ({ body }))).url('/dump.txt'));
  expect(read(`files/${results('files.jsonl')[0].file}`) === body).toBe(true);
});

test('items: a missing price leaves the other rows in step', async () => {
  const { shell, read } = await user();
  const item = (name, price) => `<li class="item"><h3>${name}</h3>${price ? `<p class="price">${price}</p>` : ''}`;
  const shop = await startOrigin(({ path }) => ({
    body: path === '/2' ? item('Pot', '5.00') : `<ul>${item('Cup')}${item('Jug', '3.00')}</ul><a rel="next" href="/2">`,
  }));
  await shell('items/run.sh', shop);
  expect(parse(read('items.csv'), { bom: true })).toEqual([
    ['name', 'price', 'page_url'],
    ['Cup', '', shop.url()],
    ['Jug', '3.00', shop.url()],
    ['Pot', '5.00', shop.url('/2')],
  ]);
});

test('nightly: a bad night is not published, and the next one tells what changed since the last good one', async () => {
  const { shell, read } = await user();
  let products: Record<string, number[]> = { cup: [1, 5], jug: [2, 5], pan: [4, 5] };
  let broken = false;
  const entry = ([name, [price]]) =>
    `<url><loc>${shop.url(`/${name}`)}</loc><lastmod>200${price}-01-01</lastmod></url>`;
  const asked = [];
  const shop = await startOrigin(({ path }) => {
    const name = path.slice(1);
    asked.push(name);
    if (name === 'sitemap.xml') return { body: `<urlset>${Object.entries(products).map(entry).join('')}</urlset>` };
    if (!products[name]) return 404;
    const [price, stock] = products[name];
    const size = `<p class="size"><b class="sku">${name}-S</b><b class="stock">${stock}</b>`;
    return { body: broken ? 'Back soon' : `<p class="price">${price}</p>${size}` };
  });
  const rowsOf = (file) => parse(read(file).replaceAll(shop.url(), ''), { from: 2 }).map(String);
  await shell('nightly/run.sh', shop);
  const first = read('changes.csv');

  [products, broken] = [{ jug: [3, 4], pan: [4, 5], pot: [3, 9] }, true];
  await expect(shell('nightly/run.sh', shop)).rejects.toThrow('price has a value in 1 of 3 pages');
  expect(read('changes.csv')).toBe(first);

  broken = false;
  await shell('nightly/run.sh', shop);
  expect(rowsOf('changes.csv')).toEqual(['changed,jug,3,2', 'new,pot,3,', 'gone,cup,1,1']);
  expect(rowsOf('sizes.csv')).toEqual(['changed,jug-S,4,5', 'new,pot-S,9,', 'gone,cup-S,5,5']);
  expect(rowsOf('history.csv')).toHaveLength(6);
  expect(asked.filter((name) => name === 'pan')).toHaveLength(1);
});

test('queues: a BullMQ client adds URLs and takes their results', async () => {
  const [{ fleet, script }, shop] = [await user(), await startShop()];
  await fleet.work({ concurrency: 8 });
  expect(linesOf(await script('queues/service.ts', shop)).sort()).toEqual(['kettle ok 24.90', 'toaster ok 31.00']);
});

test('parser: a function of the script reads each page', async () => {
  const [{ script }, shop] = [await user(), await startShop()];
  expect(linesOf(await script('parser/crawl.ts', shop)).map((line) => JSON.parse(line))).toMatchObject([
    { url: shop.url(), reason: null },
    { data: { cents: 2490 } },
    { data: { cents: 3100 } },
    { reason: 'invalid_content' },
  ]);
});

test('re-extract: a wrong selector is mended with no request', async () => {
  const [{ fleet, shell, read }, shop] = [await user(), await startShop()];
  const urls = ['/products/kettle', '/products/toaster'].map(shop.url);
  await fleet.fetch(urls, {
    run: 'r',
    policy: { defaults: { extract: { price: '.cost' }, expect: { fields: ['price'] } } },
  });
  const printed = await shell('re-extract/run.sh', 'r');
  expect(printed).toMatch(/2 became ok.*price +2 +of 2 pages.*the field name is empty on every page/s);
  expect(parse(read('mended.csv'), { from: 2 }).map((row) => row.at(-1))).toEqual(['24.90', '31.00']);
  expect(shop.hits).toHaveLength(2);
});

test('markdown: a section comes without its menu, its copies or the rest of the site', async () => {
  const { shell, results } = await user();
  const menu = '<nav><a href="/">Home</a><a href="/docs/index.html">Docs</a><a href="/docs/use">Use</a></nav>';
  const docs = await startOrigin(({ path }) => ({
    body: `${menu}<main><h1>${path === '/docs/use' ? 'Use' : 'Docs'}</h1><p>Run <code>make</code>.</p></main>`,
  }));
  await shell('markdown/run.sh', docs.url('/docs/'));
  const pages = results('pages.jsonl');
  expect(pages.map(({ url }) => url)).toEqual(['/docs/', '/docs/use'].map(docs.url));
  expect(pages[1].text).toMatch(/^(?!.*Home).*Run `make`\./s);
});

test('price-table: a row has its types, the category of its listing and the path of its photo', async () => {
  const { shell, table, read } = await user();
  const pages = {
    '/': { body: '<h1 class=category>Tee</h1><a class=product href=/pot></a>' },
    '/pot': {
      body: `<main class=product><h1>Kanne</h1><p class=price><s>1.400,00 €</s> 1.299,50 €</p><time>3. Mai 2026</time>
        <p class="stock stock--in"></p><img class=main src="data:," data-src=/pot.png></main>`,
    },
    '/pot.png': { headers: { 'content-type': 'image/png' }, body: 'a pot' },
  };
  await shell('price-table/run.sh', await startOrigin(({ path }) => pages[path]));
  const rows = await table('prices.parquet');
  expect(rows).toMatchObject([
    { price: 1299.5, currency: 'EUR', released: new Date('2026-05-03'), in_stock: true, 'found_on.category': 'Tee' },
  ]);
  expect(read(path.join('photos', rows[0].photo))).toBe('a pot');
});

test('regulator: a table with spans becomes typed rows, and a PDF its text', async () => {
  const { shell, table } = await user();
  const fines = `<table id=fines><tr><th rowspan=2>Region<th rowspan=2>Firm<th rowspan=2>Decided<th colspan=2>Fine<tr><th>Amount<th>Paid
    <tr><td rowspan=2>North<td><a href="/kiln.pdf">Kiln Ltd</a><td>03/04/2026<td>£12,500<td>Yes<tr><td>Loom plc<td>5 May 2026<td>Waived<td>No</table>`;
  const decision = {
    headers: { 'content-type': 'application/pdf' },
    body: pdfOf(pdfText('Kiln Ltd misled its customers')),
  };
  const site = await startOrigin(({ path }) => (path === '/' ? { body: fines } : decision));
  expect(await shell('regulator/run.sh', site)).toMatch(/fines.amount .*"Waived"/);
  expect(await table('fines.parquet')).toMatchObject([
    { region: 'North', firm: 'Kiln Ltd', decided: new Date('2026-04-03'), amount: 12_500, paid: true },
    { region: 'North', firm: 'Loom plc', decided: new Date('2026-05-05'), amount: null, paid: false },
  ]);
  expect((await table('texts.parquet'))[1].text).toContain('Kiln Ltd misled its customers');
});

test('oauth2: a token that ends in mid-run is renewed', async () => {
  const { shell, results } = await user();
  const json = (value) => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(value) });
  let token = 0;
  const api = await startOrigin(({ path, headers }) => {
    if (path === '/token') return json({ access_token: `token-${++token}`, token_type: 'Bearer' });
    const page = Number(path.split('cursor=')[1] ?? 0);
    if (headers.authorization !== `Bearer token-${page < 2 ? 1 : 2}`) return 401;
    return json({ orders: [{ id: page }], next_cursor: page < 2 ? String(page + 1) : null });
  });
  await shell('oauth2/run.sh', api, { CLIENT_SECRET: 'open-sesame' });
  expect([results('orders.jsonl').map(({ id }) => id), token]).toEqual([[0, 1, 2], 2]);
});

test('sign-in: the pages behind a form with a CSRF token are fetched', async () => {
  const { shell, results } = await user();
  const form =
    '<form method=post><input type=hidden name=csrf value=t1><input name=user><input type=password name=password>';
  const app = await startOrigin(({ path, method, headers, body }) => {
    if (path === '/login' && method === 'POST' && /csrf=t1.*open-sesame/.test(String(body)))
      return { status: 303, headers: { location: '/', 'set-cookie': 'sid=signed-in' } };
    if (path === '/login') return { body: form };
    if (!headers.cookie?.includes('sid=signed-in')) return { status: 302, headers: { location: '/login' } };
    return { body: `<h1>${path}</h1><a href="/orders"></a><a href="/logout"></a>` };
  });
  await shell('sign-in/run.sh', app, { PASSWORD: 'open-sesame' });
  expect(results('account.jsonl').map(({ data }) => data.title)).toEqual(['/', '/orders']);
});

test('javascript: each job that the button loads is a row', async () => {
  const { shell, read } = await user();
  const script = `let batch = 0;
    async function load() {
      const { items } = await (await fetch('/api/jobs?batch=' + batch++)).json();
      for (const { title } of items) list.append(Object.assign(document.createElement('li'), { className: 'job', textContent: title }));
      more.disabled = batch === 2;
    }
    accept.onclick = () => ((more.hidden = false), load());`;
  const buttons = '<button id=accept>Accept</button><button id=more class=more hidden onclick="load()">More</button>';
  const board = await startOrigin(({ path }) => {
    if (!path.startsWith('/api/'))
      return { body: `<!doctype html><ul id=list></ul>${buttons}<script>${script}</script>` };
    const items = [{ id: path.at(-1), title: 'Cook </script>' }];
    return { headers: { 'content-type': 'application/json' }, body: JSON.stringify({ items }) };
  });
  await shell('javascript/run.sh', board, { STEADFETCH_NO_SANDBOX: '1' });
  expect(parse(read('jobs.csv'), { columns: true, bom: true })).toMatchObject([
    { id: '0', title: 'Cook </script>' },
    { id: '1', title: 'Cook </script>' },
  ]);
});

test('python: one page, and then the rows of a run', async () => {
  const [{ client, url }, shop] = [await serving(), await startShop()];
  await client.work();
  const urls = ['kettle', 'toaster'].map((name) => shop.url(`/products/${name}`));
  const env = { PATH: process.env.PATH, STEADFETCH_URL: url, STEADFETCH_TOKEN: TOKEN };
  const printed = await run(['python3', path.join(ROOT, 'examples/python/client.py'), ...urls], { env });
  expect(linesOf(printed)).toEqual([`${urls[0]}\tok\t24.90`, `${urls[1]}\tok\t31.00`]);
  expect(shop.hitsOf('/products/kettle')).toHaveLength(2);
});

test('hooks: the parser follows only what is in stock', async () => {
  const { shell, read } = await user();
  const listing = '<p data-sku=kettle><p data-sku=toaster><b class=stock>sold out</b><p data-sku=frother>';
  const shop = await startOrigin(({ path }) => ({ body: path === '/' ? listing : SHOP[path] }));
  await shell('hooks/run.sh', shop);
  expect(parse(read('products.csv'), { from: 3 })).toEqual([
    ['kettle', '2490', ''],
    ['frother', '', 'the parser shop failed: the product has no price (hooks.ts:14)'],
  ]);
});
