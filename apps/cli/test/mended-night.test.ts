import { freshServices, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { terminal } from './cli.ts';

test('a bad night withholds its changes, and says what to do with them once it is mended', async () => {
  const { run, read } = terminal((await freshServices()).env);
  let body = '<b>1</b>';
  const site = await startOrigin(() => ({ body }));
  const policy = (rule) => `{ defaults: { extract: { price: "${rule}" } }, require: { filled: { price: 90 } } }`;
  const night = (n) =>
    run(
      `fetch ${site.url('/')} --allow-private --run n-${n} --since n-* --policy /dev/stdin --changed --out ${n}.csv`,
      policy('b'),
    );
  const mend = async (name) => (await run(`extract ${name} --policy /dev/stdin`, policy('b, i'))).stdout;
  const history = () => run('export n-* --changed --format csv --fields run_id,change,price');

  await night(1);
  body = '<i>2</i>';
  expect((await night(2)).code).toBe(1);
  expect(read('2.partial.csv')).toContain('changed');
  expect(() => read('2.csv')).toThrow('ENOENT');
  body = '<b>2</b>';
  expect((await night(3)).stdout).toContain('0 the same. These are counts of pages.');

  expect(await mend('n-2')).toContain('compared with the later run n-3');
  expect(await mend('n-3')).toContain('export them now: steadfetch export n-3 --changed');
  expect((await history()).stderr).toContain('fetch --run n-3 --since n-2');
  await run('fetch --run n-3 --since n-2');
  expect((await night(4)).stdout).toContain('Since n-3: 0 new, 0 changed');
  const { stdout, stderr } = await history();
  expect([stdout.trim().split(/\r?\n/).slice(1), stderr]).toEqual([['n-1,new,1', 'n-2,changed,2'], '']);
});
