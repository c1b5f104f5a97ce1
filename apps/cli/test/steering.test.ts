import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { eventually, quick, start } from '../../../packages/sdk/test/harness.ts';
import { terminal } from './cli.ts';

test('pause and resume take a route, a host, a run or all, and policy takes one run', async () => {
  const { env, steadfetch } = await start();
  const { run, json, write } = terminal(env);
  const [busy, calm] = [await startOrigin(), await startOrigin(undefined, { ip: '127.0.0.2' })];
  const enqueued = await steadfetch.enqueue([calm.url(), ...busy.urls(3)], { run: 'r', policy: quick() });
  expect((await json('hosts --limit 1')).json).toMatchObject([{ host: busy.host, backlog: 3 }]);

  write('p.yaml', 'allow_private: true\ndefaults: { max_attempts: 2 }\n');
  expect((await run('policy apply p.yaml --run r')).stdout).toMatch(
    /run r has changed.*max_attempts +\(not set\) -> 2/s,
  );
  expect((await run('policy show --run r')).stdout).toMatch(/^max_attempts +run.* 2$/m);
  expect(await steadfetch.showPolicy({})).toContainEqual({ key: 'max_attempts', value: 6, source: 'built-in' });

  expect((await json('pause --all')).json).toEqual({ changed: true, runs: ['r'] });
  await steadfetch.resume({ all: true });
  await enqueued.pause();
  expect((await json('resume r')).json).toEqual({ changed: true, runs: ['r'] });

  expect((await run('pause --route direct')).stdout).toBe('Paused route direct.\n');
  await steadfetch.pause({ host: calm.host });
  await steadfetch.work();
  await eventually(() => enqueued.status()).toMatchObject({ ok: 0, waiting: [{ cause: 'route' }, {}] });
  await run('resume --route direct');
  await eventually(() => enqueued.status()).toMatchObject({ ok: 3, pending: 1 });
  await run(`resume --host ${calm.host}`);
  await eventually(() => enqueued.status()).toMatchObject({ state: 'done', ok: 4 });
});

test('fetch keeps to --concurrency and --follow next, --wait to --fail-under, and prune to --dry-run', async () => {
  const { env, steadfetch } = await start();
  const { run, json } = terminal(env);
  const site = await startOrigin(({ path }) => ({
    status: path === '/page/3' ? 404 : 200,
    body: '<a href="/aside">aside</a><a rel="next" href="/last">next</a>',
    delayMs: 30,
  }));
  expect(
    await json('fetch - --run r --allow-private --follow next --concurrency 1', site.urls(4).join('\n')),
  ).toMatchObject({ code: 0, json: { total: 5, ok: 4 } });
  expect([site.peak, site.hitsOf('/last').length]).toEqual([1, 1]);

  expect((await run('status r --wait --fail-under 80')).code).toBe(0);
  for (const command of ['status r', `enqueue ${site.url('/page/0')} --run r`])
    expect(await json(`${command} --wait --fail-under 81`), command).toMatchObject({ code: 1, json: { ok: 4 } });

  expect((await run('prune --older-than 0s --dry-run')).stdout).toBe('Would remove 1 run with 5 URLs: r\n');
  expect(await steadfetch.runs()).toMatchObject([{ run_id: 'r', total: 5 }]);
});
