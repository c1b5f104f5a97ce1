import { expect, test } from 'vitest';
import { start } from '../../sdk/test/harness.ts';
import { sourcesOf } from '../src/copies/sources.ts';

/** Night `id` gathers its copies at ten times its number, and ends five later. */
const night = (id: number, own = {}) => ({
  id,
  name: `n${id}`,
  since: `n${id - 1}`,
  gatheredAt: id * 10,
  changedAt: id * 10 + 5,
  ...own,
});

test.each([
  ['no run', [], []],
  ['a series', [night(1), night(2), night(3)], ['n3+']],
  ['a trial that carries nothing', [night(1), night(2), night(3, { gatheredAt: null })], ['n2+', 'n3']],
  ['runs of an earlier release', [night(1, { gatheredAt: null }), night(2, { gatheredAt: null })], ['n1+', 'n2']],
  ['a retry after the next night began', [night(1), night(2, { changedAt: 32 }), night(3)], ['n2+', 'n3']],
  ['that retry, a night later', [night(2, { changedAt: 32 }), night(3), night(4)], ['n4+']],
  ['a run that never ended', [night(1, { changedAt: null }), night(2)], ['n2+']],
  ['a pruned run after a late retry', [night(1, { changedAt: 32 }), night(3)], ['n1+', 'n3+']],
])('the sources of copies after %s', (_, runs, sources) => {
  expect(sourcesOf(runs).map(({ run, inherits }) => run.name + (inherits ? '+' : ''))).toEqual(sources);
});

test('a move is a redirect to another page than before', async () => {
  const { sql } = await start();
  const cases = [
    ['/p', null, null, false],
    ['/p', null, '/q', true],
    ['/p', null, '/', true],
    ['/p', null, '/p/', false],
    ['/p', null, '/p/?ref=1', false],
    ['/p', null, 'https://www.a.test/p', false],
    ['http://a.test:8080/p', null, 'https://a.test:8443/p', false],
    ['/p', null, 'http://a.test:8080/p', true],
    ['/p', null, 'http://b.test/p', true],
    ['/p?id=1', null, '/p?ref=2&id=1', false],
    ['/p?id=1', null, '/p?id=12', true],
    ['/p?id=1', null, '/p', true],
    ['/p', '/p?sid=1', '/p?sid=2', false],
    ['/p', '/q', '/q/', false],
    ['/p', '/q?ref=1', '/q', false],
    ['/p', '/q?id=1', '/q?id=2', true],
    ['/p', '/q', '/r', true],
  ];
  const literal = (url) => (url === null ? 'null' : `'${new URL(url, 'http://a.test')}'`);
  for (const urls of cases)
    expect(await sql(`select steadfetch.has_moved(${urls.slice(0, 3).map(literal)})`), `${urls}`).toEqual([
      { has_moved: urls[3] },
    ]);
});
