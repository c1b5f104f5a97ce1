import { Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { built, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { sharedBrowser } from './browsing.ts';
import { serving } from './serving.ts';

const openTab = sharedBrowser();
const range = (count: number, from = 0): number[] => Array.from({ length: count }, (_, i) => from + i);
const page = (body: string) => ({ body, headers: { 'content-type': 'text/html' } });

test('the data pages serve a policy with path targets, each, expect and two hosts, over three nights', async () => {
  const [{ client, url }] = await Promise.all([serving(), built('rules-thread.js')]);
  // On the second night two prices change and an item leaves. On the third, the products lose the class of their price.
  let night = 1;
  const footer = '<a class=go href=/dead>Terms</a>';
  const item = (n: number): string =>
    night > 1 && n === 7 ? '' : `<li><b>sku-${n}</b><i>£${night > 1 && n === 50 ? 999 : n}.50</i></li>`;
  const shop = await startOrigin(({ path }) => {
    const n = Number(path.split('/')[2]);
    if (path === '/') {
      const followed = [
        ...range(3).map((i) => `/list/${i}`),
        ...range(12).map((i) => `/product/${i}`),
        '/old',
        '/lost',
      ];
      const anchors = [
        ...followed.map((to) => `<a class=go href=${to}>${to}</a>`),
        ...range(25).map((i) => `<a href=/blog/${i}>Post</a>`),
      ];
      return page(`<h1>Shop</h1>${anchors.join('')}${footer}`);
    }
    if (path === '/old') return { status: 301, headers: { location: '/renamed' } };
    if (path === '/renamed') return page('<h1>Renamed</h1>');
    if (path.startsWith('/list/'))
      return page(
        `<h1>List ${n}</h1><ul>${range(45, n * 45)
          .map(item)
          .join('')}</ul>${footer}`,
      );
    if (!path.startsWith('/product/')) return 404;
    const price = `<p class=${night === 3 || n === 11 ? 'cost' : 'price'}>£${night > 1 && n === 1 ? 77 : 10 + n}</p>`;
    return page(`<h1>Product ${n}</h1>${price}${footer}`);
  });
  const other = await startOrigin(() => page('<h1>Other</h1><u>5</u>'));
  const policy = {
    require: { max_drop: 50 },
    defaults: { extract: { title: 'h1' } },
    targets: {
      [shop.host]: { links: ['a.go@href'] },
      [`${shop.host}/list/*`]: {
        extract: { items: { each: 'li', fields: { sku: 'b', price: { from: 'i', as: 'number' } } } },
      },
      [`${shop.host}/product/*`]: {
        extract: { price: { from: '.price', as: 'number' } },
        expect: { fields: ['price'] },
      },
      [other.host]: { extract: { price: 'u' } },
    },
  };
  for (; night <= 3; night++) {
    const options = { run: `night-${night}`, since: 'night-*', follow: 'links', policy };
    await client.fetch([shop.url('/'), other.url('/product/1')], options as never);
  }
  const { page: tab, visit, text, surprises } = await openTab({ url, client });
  const section = (name: string | RegExp) => tab.locator('section', { has: tab.getByRole('heading', { name }) });
  const rowsOf = async (name: string | RegExp): Promise<string[]> =>
    (await section(name).locator('tbody tr').allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim());
  const csvOf = async (name: string): Promise<string[]> => {
    const link = section(name).getByRole('link', { name: 'CSV' });
    const [file] = await Promise.all([tab.waitForEvent('download'), link.click()]);
    return (await textOf(await file.createReadStream())).trim().split(/\r?\n/);
  };
  const follow = async (name: string): Promise<void> =>
    visit((await tab.getByRole('link', { name, exact: true }).getAttribute('href')) ?? '');

  // A run's problems come first, in the list and on its page, and only once.
  await visit('/');
  expect(await tab.getByRole('row', { name: 'night-3' }).innerText()).toMatch(/1 problem.*fell from/s);
  expect(await tab.getByRole('row', { name: /^night-2/ }).innerText()).not.toContain('problem');
  await visit('/runs/night-3');
  expect(await tab.locator('.callout').first().innerText()).toMatch(/^Problem \(require\).*price fell from 12 to 1/);
  expect((await text()).match(/price fell from/g)).toHaveLength(1);
  expect(await section('Fields').locator('.at-fault').allInnerTexts()).toEqual(['price']);
  expect(await tab.locator('.callout .word').allInnerTexts()).toContain('--run');
  await follow('Try other rules on the stored pages');
  await tab.getByLabel('Extraction rules').waitFor();

  // The items of a list are a typed table, which goes on in the middle of a page, and a file.
  await visit('/runs/night-1');
  await follow('Data');
  expect(await tab.getByRole('columnheader').allInnerTexts()).toEqual(['Page', 'sku', 'price (number)']);
  const first = await rowsOf('135 items');
  await follow('Next page');
  const skus = [...first, ...(await rowsOf('135 items'))].map((row) => row.split(' ')[1]);
  expect(skus).toEqual(range(135).map((n) => `sku-${n}`));
  const file = await csvOf('135 items');
  expect([file.length, file[1]]).toEqual([136, `sku-0,0.5,${shop.url('/list/0')}`]);
  await follow('Pages');
  expect(await tab.getByRole('link', { name: '45 items' }).count()).toBe(3);

  // Each dead link is there once, and a page that only failed `expect` is not one.
  await visit('/runs/night-1/crawl');
  expect(await rowsOf('Broken links')).toEqual([
    expect.stringMatching(/\/dead 404 15 http.* and 10 more$/),
    `${shop.url('/lost')} 404 1 ${shop.url('/')}`,
  ]);
  expect(await csvOf('Broken links')).toHaveLength(1 + 16);
  expect((await rowsOf('Not followed'))[0]).toMatch(/^25 No links rule/);
  expect(await csvOf('Not followed')).toHaveLength(1 + 25);
  expect((await rowsOf('The commonest URLs'))[0]).toBe(`${shop.host}/product/* 12 60%`);

  // A search says why a page is not in a list, and which page links to it.
  await visit('/runs/night-1/crawl?search=BLOG/24');
  expect(await rowsOf('Left out of the crawl')).toEqual([expect.stringMatching(/\/blog\/24 No links rule.* 1 http/)]);
  await visit('/runs/night-1/urls?search=renamed');
  expect(await rowsOf('Reached by a redirect')).toEqual([
    `${shop.url('/old')} redirected to ${shop.url('/renamed')} ok ${shop.url('/')}`,
  ]);
  await visit('/runs/night-1/urls?state=ok&search=lost');
  expect(await rowsOf('In other states')).toEqual([expect.stringMatching(/\/lost failed/)]);
  await visit('/runs/night-1/crawl?search=nowhere');
  expect(await text()).toContain('No URL matches');

  // A change has the old value beside the new, by page and by item.
  await visit('/runs/night-2/changes');
  expect(await rowsOf('Changed pages')).toContainEqual(expect.stringMatching(/Product 1 .*11 → 77/));
  expect(await rowsOf('Changes by item')).toEqual([
    `changed ${shop.url('/list/1')} sku-50 50.5 → 999.5`,
    `gone ${shop.url('/list/0')} sku-7 7.5`,
  ]);
  expect(await rowsOf('Changed pages')).toContainEqual(expect.stringMatching(/List 1 .*45 items, changed/));
  expect(await csvOf('Changes by item')).toHaveLength(1 + 2);
  await follow(shop.url('/product/1'));
  expect(await rowsOf('What changed')).toEqual(['price 11 77']);
  await visit('/runs/night-2/changes?key=skew');
  expect(await text()).toContain('no item has the field "skew"');
  await follow(shop.url('/list/1'));
  expect(await rowsOf('What changed in items')).toEqual(['was sku-50 50.5', 'now sku-50 999.5']);
  await visit('/runs/night-3/changes');
  const chart = tab.getByRole('img', { name: 'price: 12; 12; 1', exact: true });
  expect(await chart.locator('rect.bad').count()).toBe(1);
  expect(
    await tab
      .getByRole('img', { name: /^items\.sku:/ })
      .locator('rect.busy')
      .count(),
  ).toBe(3);

  // Rules are tried on the pages that failed, and the policy that is offered mends them and changes nothing else.
  await visit('/runs/night-3/rules?state=failed');
  const rules = tab.getByLabel('Extraction rules');
  await rules.fill((await rules.inputValue()).replace('.price', '.cost'));
  await tab.getByRole('heading', { name: 'What they give on 12 pages' }).waitFor();
  expect(await rowsOf('To use them')).toEqual(['title Unchanged', `price Set in ${shop.host}/product/*`]);
  expect(await rowsOf('Values found')).toEqual(['title 12 of 12 pages', 'price 12 of 12 pages']);
  const mended = parse(await tab.locator('pre').innerText());
  const run = await client.run('night-3');
  const dataOf = async () =>
    Object.fromEntries((await Readable.from(run.results()).toArray()).map((result) => [result.url, result.data]));
  const before = await dataOf();
  await run.extract({ policy: mended });
  const products = range(12).map((n) => [
    shop.url(`/product/${n}`),
    { title: `Product ${n}`, price: n === 1 ? 77 : 10 + n },
  ]);
  expect(await dataOf()).toEqual({ ...before, ...Object.fromEntries(products) });

  // A rule goes only where it gave a value, and a folder that has no target gets one.
  await visit(`/runs/night-3/rules?${new URLSearchParams({ search: '/product/', rules: 'title: u\nnone: q' })}`);
  expect(await rowsOf('To use them')).toEqual([
    `title Set in ${other.host}/product/*`,
    expect.stringMatching(/^none Left out/),
  ]);

  // In a run of one host, a rule under `defaults` is mended where it stands.
  await client.fetch([shop.url('/list/0')], { run: 'one', policy: { defaults: { extract: { items: ['q'] } } } });
  await visit(`/runs/one/rules?${new URLSearchParams({ rules: 'items: { each: li, fields: { sku: b, none: q } }' })}`);
  expect(await rowsOf('Values found')).toEqual([
    'items 1 of 1 page',
    'items.sku 44 of 44 items',
    'items.none 0 of 44 items',
  ]);
  expect(await rowsOf('To use them')).toEqual(['items Set in defaults']);
  expect(surprises).toEqual([]);
});
