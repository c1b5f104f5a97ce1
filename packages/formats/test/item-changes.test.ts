import { expect, test } from 'vitest';
import { changedItems } from '../src/export/item-changes.ts';
import { itemsOf } from '../src/export/items.ts';

async function* streamOf(values) {
  yield* values;
}

/** `copies` and `pages` are in input order. A copy whose URL is among the `failed` stands. */
async function changes(copies, pages, failed = [], key = ['id']) {
  const rows = [];
  for await (const row of changedItems({
    list: 'items',
    key,
    earlier: streamOf(copies.map((copy) => ({ ...copy, stands: failed.includes(copy.url), place: copy.url }))),
    items: itemsOf(streamOf(pages), 'items'),
    resultsAt: async (places) => places.map((url) => ({ url })),
  }))
    rows.push(row);
  return rows;
}

const page = (url, items, run = 1) => ({ url, run, meta: {}, data: { items } });

test('an item is the same on another page and with its fields in another order, and one with no key is known by its fields', async () => {
  const before = [page('/1', [{ id: 'é', n: 1 }, { id: 2, n: 1 }, { n: 7 }, { n: 8 }])];
  const now = [page('/2', [{ n: 1, id: 'é' }, { id: 2, n: 2 }, { n: 7 }, { n: 9 }])];
  expect((await changes(before, now)).map(({ change, url, data, was }) => [change, url, data.n, was?.n])).toEqual([
    ['changed', '/2', 2, 1],
    ['new', '/2', 9, undefined],
    ['gone', '/1', 8, 8],
  ]);
});

test('the parts of a key do not run together, and page_url may be one of them', async () => {
  const items = [
    { a: 'x,', b: 'y' },
    { a: 'x', b: ',y' },
  ];
  const pages = [page('/1', items), page('/2', items)];
  expect(await changes([], pages, [], ['a', 'b'])).toHaveLength(2);
  expect(await changes([], pages, [], ['a', 'b', 'page_url'])).toHaveLength(4);
});

test.each([1, 2, 3])('with seed %i, a table that takes every change is right, and is told none twice', async (seed) => {
  let state = seed;
  const random = (below) => {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * below);
  };
  const urls = ['/1', '/2', '/3', '/4'];
  const table = new Map();
  let copies = [];
  for (let run = 1; run <= 100; run++) {
    const failed = urls.filter(() => random(4) === 0);
    const listing = () => Array.from({ length: random(5) }, () => ({ id: random(10), price: random(2) }));
    const pages = urls.filter((url) => !failed.includes(url) && random(8) > 0).map((url) => page(url, listing(), run));
    for (const { change, data, was } of await changes(copies, pages, failed)) {
      expect(was).toEqual(table.get(data.id));
      if (change === 'changed') expect(data).not.toEqual(was);
      if (change === 'gone') table.delete(data.id);
      else table.set(data.id, data);
    }
    const known = [...pages, ...copies.filter(({ url }) => failed.includes(url)).sort((a, b) => b.run - a.run)];
    const items = known.flatMap(({ data }) => data.items).reverse();
    expect(table).toEqual(new Map(items.map((item) => [item.id, item])));
    copies = known.sort((a, b) => a.url.localeCompare(b.url));
  }
});
