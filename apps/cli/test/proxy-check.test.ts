import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { terminal } from './cli.ts';

test("proxy check tries a policy's exits against --echo, up to --max-exits, and exits 1 if one is broken", async () => {
  const good = await startProxy(undefined, { ip: '127.0.0.2' });
  const refusing = await startProxy(() => 'bad_credentials');
  const echo = await startOrigin(({ from }) => ({ body: from }));
  const { run, json, write } = terminal({ GOOD: good.url(), BAD: refusing.url('me:hunter22') });
  write('p.yaml', 'routes:\n  pool: { proxies: ["${GOOD}", "${BAD}"] }\n');

  expect(await json(`proxy check --policy p.yaml --echo ${echo.url()} --max-exits 1`)).toMatchObject({
    code: 0,
    json: { ok: true, routes: [{ route: 'pool', size: 2, session_holds: true, exits: [{ address: '127.0.0.2' }] }] },
  });
  expect(refusing.asks).toEqual([]);

  const whole = await run(`proxy check --policy p.yaml --echo ${echo.url()}`);
  expect(whole.code).toBe(1);
  expect(whole.stdout).toMatch(/^pool: BROKEN; 1 of 2 exits passed.*\n +pool#1 +ok .*127\.0\.0\.2\n +pool#2 +BROKEN /);
  expect(whole.stdout + whole.stderr).not.toContain('hunter22');
});

test('with no flags, proxy check tries PROXY_URL, and says what --echo would add', async () => {
  const gateway = await startProxy();
  expect(await terminal({ PROXY_URL: gateway.url('me:hunter22') }).run('proxy check')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^PROXY_URL: ok.*credentials accepted.*Add --echo/s),
  });
  expect(gateway.asks).toMatchObject([{ user: 'me', password: 'hunter22' }]);
});
