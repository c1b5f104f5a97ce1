import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { AUTHORIZED, SOON, serving } from './serving.ts';

test('a run is submitted, steered, read by cursor and reported', async () => {
  const { client, call, json } = await serving();
  const site = await startOrigin(({ path, nth }) =>
    path === '/page/1' ? 404 : path === '/page/2' && nth < 2 ? 500 : 200,
  );
  const run = `/api/runs/${encodeURIComponent('a/b c')}`;
  const submitted = await json('/api/runs', { run_id: 'a/b c', urls: [...site.urls(5), 'ftp://nothing'] });
  expect(submitted).toMatchObject({ added: 5, rejected: 1, pending: 5 });
  expect(await (await call(`${run}/pause`, 'POST')).json()).toMatchObject({ state: 'paused', changed: true });
  expect(await json(`${run}/resume`, {})).toMatchObject({ state: 'running', obstacles: [] });
  await client.work({ concurrency: 8 });
  await expect.poll(() => json(run), SOON).toMatchObject({ state: 'done', ok: 4, failed: 1 });

  const first = await json(`${run}/results?limit=3`);
  const second = await json(`${run}/results?limit=3&after=${first.next}`);
  expect([...first.results, ...second.results].map((result) => result.url)).toEqual(site.urls(5));
  expect(second.next).toBeNull();
  expect(await json(`${run}/report`)).toMatchObject({
    success_rate: 0.8,
    retries_per_success: 0.25,
    proxy_bytes_per_success: 0,
    recovery: [{ attempt: 2, tried: 1, recovered: 1 }],
    by_route: [{ route: 'direct', requests: 6 }],
    advice: [],
  });
  expect(await json(`${run}/retry`, { reason: 'dns' })).toMatchObject({ retried: 0 });
  expect(await json(`${run}/retry`, {})).toMatchObject({ retried: 1 });
  const { paths } = await json('/api/openapi.json');
  expect(paths['/api/runs/{run}/results'].get.parameters.map(({ name }) => name)).toContain('after');
});

test("a long integer in a record's body is sent with its digits", async () => {
  const { client, url } = await serving();
  const site = await startOrigin();
  const body = '{"id":1234567890123456789}';
  const submission = `{"urls":[{"url":"${site.url()}","method":"POST","body":${body}}]}`;
  await fetch(`${url}/api/runs`, {
    method: 'POST',
    headers: { ...AUTHORIZED, 'content-type': 'application/json' },
    body: submission,
  });
  await client.work({ concurrency: 1 });
  await expect.poll(() => site.hits.map((hit) => String(hit.body)), SOON).toEqual([body]);
});

test('bad requests are refused by name, and change nothing', async () => {
  const { url, call, json } = await serving();
  const urls = ['http://127.0.0.1:1/'];
  const refusals = [
    ['/api/runs', { urls: 'one' }, 400, /urls/],
    ['/api/runs', { urls, policy: { allow_private: true } }, 400, /allow_private/],
    ['/api/runs', { urls, policy: { routes: { mine: { proxies: urls } } } }, 400, /routes/],
    ['/api/runs', { urls, policy: { defaults: { headers: { a: '${HOME}' } } } }, 400, /headers/],
    ['/api/runs/r/retry', { hots: 'a' }, 400, /hots/],
    ['/api/runs/r/retry?host=a', {}, 400, /JSON body/],
    ['/api/runs/r/retry', { search: '\0' }, 400, /NUL/],
    ['/api/runs/r/results?after=x', undefined, 400, /after/],
    ['/api/runs/%00', undefined, 400, /NUL/],
    ['/api/runs/r', undefined, 404, /no run "r"/],
  ];
  for (const [path, body, status, error] of refusals) {
    const response = await call(path, body ? 'POST' : 'GET', body);
    expect([response.status, await response.json()], path).toEqual([status, { error: expect.stringMatching(error) }]);
  }
  expect((await fetch(`${url}/api/runs`, { method: 'POST', body: 'text', headers: AUTHORIZED })).status).toBe(415);
  expect(await json('/api/runs')).toEqual({ runs: [] });
});

test('the board retries through the ledger with no worker alive, and refuses every other change', async () => {
  const { client, call, json } = await serving();
  const site = await startOrigin(() => 404);
  const worker = await client.work({ concurrency: 8 });
  const run = await client.enqueue(site.urls(3));
  const queue = '/queues/api/queues/steadfetch-fetch';
  const failed = async () =>
    (await json('/queues/api/queues?activeQueue=steadfetch-fetch&status=failed')).queues[0].jobs;
  await expect.poll(failed, SOON).toHaveLength(3);
  await worker.stop();

  const [{ id }] = await failed();
  for (const change of ['pause', 'empty', 'obliterate', 'concurrency', 'clean/failed', `${id}/clean`])
    expect((await call(`${queue}/${change}`, 'PUT', {})).status, change).toBe(405);
  expect((await call(`${queue}/${id}/retry`, 'PUT', {})).status).toBe(204);
  expect(await run.status()).toMatchObject({ state: 'running', pending: 1, failed: 2 });
  await call(`${queue}/retry/failed`, 'PUT', {});
  expect(await run.status()).toMatchObject({ pending: 3, failed: 0 });
  expect(await failed()).toEqual([]);
  expect(await (await call('/queues')).text()).not.toContain('https://');
});

test('a resume that cannot work says what stands in its way', async () => {
  const { client, json } = await serving();
  const site = await startOrigin();
  await client.fetch(site.urls(3), { run: 'spent', allowPrivate: true, policy: { budget: { requests: 1 } } });
  expect(await json('/api/runs/spent/resume', {})).toMatchObject({
    state: 'blocked',
    changed: false,
    obstacles: [expect.stringContaining('budget.requests')],
  });
});
