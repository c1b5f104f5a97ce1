import fs from 'node:fs';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { folder, quick, start } from '../../sdk/test/harness.ts';

test('a night that falls short is passed over by --since and by a pattern, until the fall is accepted', async () => {
  const [{ steadfetch }, file] = [await start(), folder()];
  let priced = 12;
  const item = (id) => `<li><i>${id}</i>${id < priced ? '<b>5</b>' : ''}`;
  const site = await startOrigin(() => ({ body: [...Array(12).keys(), 0].map(item).join('') }));
  const rules = { extract: { items: { each: 'li', fields: { id: 'i', price: 'b' } } } };
  const night = async (run, require = {}) => {
    const policy = quick(rules, { require });
    return (await (await steadfetch.fetch([site.url()], { run, since: 'shop_*', policy })).status()).problems;
  };
  const exported = async (runs, options) => {
    await steadfetch.export(runs, { out: file('out.csv'), ...options });
    return fs.readFileSync(file('out.csv'), 'utf8').trim().split(/\r?\n/).slice(1);
  };

  await expect(night('shop_0', { filled: { price: 90 } })).rejects.toThrow('did you mean "items.price"?');
  expect([await night('shopA1'), await night('shop_1', { filled: { 'items.price': '100%' } })]).toEqual([[], []]);
  priced = 2;
  const fallen = [{ code: 'require', message: expect.stringMatching(/shop_1, .* items.price fell from 13 to 3/) }];
  expect([await night('shop_2'), await night('shop_3')]).toEqual([fallen, fallen]);
  expect(await exported('shop_*', { fields: ['run_id'] })).toEqual(['shop_1']);

  expect(await exported('shop_1', { rows: 'items', key: 'id', fields: ['id'] })).toHaveLength(12);
  expect(await exported('shop_2', { rows: 'items', key: 'price', fields: ['id'] })).toHaveLength(11);
  await expect(exported('shop_1', { rows: 'items', key: ['id', 'prise'] })).rejects.toThrow('did you mean "price"?');
  await expect(exported('shop_1', { key: 'id' })).rejects.toThrow('add --rows');
  await expect(exported('store-*', {})).rejects.toThrow('no run matches "store-*"');
  await expect(steadfetch.prune({ pattern: 'store-*', olderThanSeconds: 0 })).rejects.toThrow('no run matches');

  expect((await steadfetch.prune({ pattern: 'shop_1*', olderThanSeconds: 0 })).runs).toEqual(['shop_1']);
  expect([(await (await steadfetch.run('shop_2')).status()).problems, await night('shop_4')]).toEqual([fallen, fallen]);
  await expect(exported('shop_*', {})).rejects.toThrow('(shop_2, shop_3, shop_4)');
  expect([await night('shop_4', { max_drop: 77 }), await night('shop_5')]).toEqual([[], []]);
  expect(await exported('shop_*', { fields: ['run_id'] })).toEqual(['shop_4', 'shop_5']);
});
