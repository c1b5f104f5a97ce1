import { freshServices, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { terminal } from './cli.ts';

test('a fetch that fails spares --out, and one that had finished says that it fetched nothing', async () => {
  const { run, read } = terminal((await freshServices()).env);
  const site = await startOrigin(({ path }) => (path === '/gone' ? 404 : 200));
  const fetch = (path, more, stdin = '') =>
    run(`fetch ${site.url(path)} --allow-private --out pages.csv --fields url --fields state ${more}`, stdin);
  const table = (path, state) => `\ufeffurl,state\n${site.url(path)},${state}\n`;

  const first = await fetch('/a', '--run good --policy /dev/stdin', 'defaults: { headers: { x-team: prices } }');
  expect([first.code, site.hits[0].headers['x-team']]).toEqual([0, 'prices']);
  expect(first.stdout).not.toContain('nothing was fetched');

  const bad = await fetch('/gone', '--run bad');
  expect(bad).toMatchObject({ code: 1, stdout: expect.stringContaining('pages.partial.csv') });
  expect([read('pages.csv'), read('pages.partial.csv')]).toEqual([table('/a', 'ok'), table('/gone', 'failed')]);

  const again = await fetch('/a', '--run good --json');
  expect(again.stderr).toMatch(/^Run good had finished at \d{4}-.* nothing was fetched/);
  expect([again.code, JSON.parse(again.stdout).ok]).toEqual([0, 1]);
  expect((await fetch('/b', '--run good')).stdout).not.toContain('nothing was fetched');
});
