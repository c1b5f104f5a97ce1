import { expect, test } from 'vitest';
import { placeRules } from '../src/inspect/rule-targets.ts';

const run = {
  defaults: { extract: { title: 'h1' } },
  targets: { 'a.test/product/*': { extract: { price: '.a' } }, '*.b.test/p/*': { extract: { price: '.b' } } },
};
const fleet = { targets: { 'fleet.test': { extract: { title: 'h2' } } } };
/** A page on which a rule gave `value`, and for which the run has `stored`. */
const page = (address: string, value: string | null = 'x', stored: string | null = null) => ({
  address,
  value,
  stored,
});

test.each([
  [
    'the path target of its pages',
    'price: .new',
    {},
    [page('a.test/product/1'), page('c.test/', null)],
    ['a.test/product/*'],
  ],
  [
    'the same, for a search of one page',
    'price: .new',
    { search: '/product/1' },
    [page('a.test/product/1')],
    ['a.test/product/*'],
  ],
  ['a new target for a folder', 'price: .new', { search: '/offer' }, [page('a.test/offer/1')], ['a.test/offer/*']],
  ['the host, where the search is no folder', 'price: .new', { search: 'offer' }, [page('a.test/offer/1')], ['a.test']],
  ['one host of a wildcard', 'price: .new', { hostPattern: 'x.b.test' }, [page('x.b.test/p/1')], ['x.b.test/p/*']],
  ['defaults, if it works on all hosts', 'title: h3', {}, [page('a.test/'), page('c.test/')], [null]],
  ["defaults, for the run's only host", 'title: h3', { onlyHost: 'c.test' }, [page('c.test/')], [null]],
  [
    'a folder of the only host',
    'title: h3',
    { onlyHost: 'c.test', search: '/p/' },
    [page('c.test/p/1')],
    ['c.test/p/*'],
  ],
  ['the only host, for a new field', 'sku: b', { onlyHost: 'c.test' }, [page('c.test/')], ['c.test']],
  ['one host, if others would lose the field', 'title: h3', {}, [page('a.test/', null), page('c.test/')], ['c.test']],
  [
    'nowhere, if it was not edited',
    'price: .a',
    {},
    [page('a.test/product/1'), page('x.b.test/p/1', 'x', 'y'), page('c.test/')],
    'unchanged',
  ],
  [
    "where another page's own rule finds nothing",
    'price: .a',
    {},
    [page('a.test/product/1'), page('x.b.test/p/1')],
    ['*.b.test/p/*'],
  ],
  ['nowhere, if it gave no value', 'price: .new', {}, [page('a.test/product/1', null)], 'empty'],
  ["nowhere, under a target of the fleet's", 'title: h3', {}, [page('fleet.test/')], 'overridden'],
])('a tried rule goes to %s', (_, written, scope, pages, expected) => {
  const [field, rule] = written.split(': ');
  const tried = pages.map(({ address, value, stored }) => {
    const url = `https://${address}`;
    return { url, finalUrl: url, data: { [field]: value }, stored: { [field]: stored } };
  });
  const [placement] = placeRules({ fleet, run }, { [field]: rule }, tried, scope);
  expect(placement.type === 'set' ? placement.targets : placement.type).toEqual(expected);
});
