import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { quick, start } from '../../../packages/sdk/test/harness.ts';
import { terminal } from './cli.ts';

test("report gives a run's rates by host and request_class, what retries recovered, and the spend", async () => {
  const { env, steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) => {
    if (path === '/private') return 403;
    return path === '/shaky' && nth === 1 ? 500 : 200;
  });
  const proxy = await startProxy();
  const routes = { pool: { proxies: [proxy.url()], cost_per_request: 2 } };
  const details = ['/private', '/item'].map((path) => ({ url: site.url(path), request_class: 'detail' }));
  await steadfetch.fetch([site.url(), site.url('/shaky'), ...details], {
    run: 'r',
    policy: quick({ route: 'pool', robots: 'ignore' }, { routes }),
  });
  const { run, json } = terminal(env);

  const { code, json: found } = await json('report r');
  expect(code).toBe(0);
  expect(found).toMatchObject({
    run_id: 'r',
    success_rate: 0.75,
    retries_per_success: expect.closeTo(1 / 3),
    cost: 10,
    session_interruption_rate: 0,
    latency_ms: [{ route_type: 'rotating', p50: expect.any(Number), p95: expect.any(Number) }],
    recovery: [{ target_host: site.host, attempt: 2, tried: 1, recovered: 1 }],
    by_host: [{ target_host: site.host, requests: 5, cost: 10 }],
    by_route: [{ route: 'pool', requests: 5, cost: 10 }],
    advice: expect.any(Array),
  });
  expect(found.proxy_bytes_per_success).toBeGreaterThan(0);
  expect(found.status_rates).toContainEqual(
    expect.objectContaining({ target_host: site.host, request_class: 'detail', 403: 0.5, 407: 0, 429: 0 }),
  );

  const { stdout } = await run('report r');
  for (const row of [
    /^Run r: 4 URLs, 5 requests/,
    /Success rate, of URLs tried +75\.0%/,
    /detail +2 +50\.0%/,
    /pool +5 .* 10$/m,
  ])
    expect(stdout).toMatch(row);
});
