import { startOrigin } from '@steadfetch/testkit';
import { expect, test, vi } from 'vitest';
import { AUTHORIZED, SOON, serving } from './serving.ts';

test('an export streams, fails with a status until its first byte, and stops when the client leaves', async () => {
  const { client, url, call, json } = await serving();
  const site = await startOrigin(({ path }) => (path === '/page/1' ? 404 : 200));
  const run = await client.fetch(site.urls(3), { run: 'r' });
  const path = '/api/runs/r/export';

  const csv = await call(`${path}?format=csv&fields=state,http_status&unique=false`);
  expect([csv.headers.get('content-type'), await csv.text()]).toEqual([
    'text/csv; charset=utf-8',
    'state,http_status\nok,200\nfailed,404\nok,200\n',
  ]);
  expect(await (await call(`${path}?format=parquet&unique`)).text()).toMatch(/^PAR1.*PAR1$/s);
  const empty = await call(`${path}?state=pending`);
  expect([empty.status, await empty.text()]).toEqual([200, '']);
  for (const [address, status, cause] of [
    [`${path}?format=csv&fields=ulr`, 400, 'did you mean "url"'],
    [`${path}?rows=items`, 400, 'no field "items"'],
    [`${path}?files=pages`, 400, 'files'],
    ['/api/runs/none/export', 404, 'no run'],
  ]) {
    const answer = await call(address);
    expect([answer.status, await answer.json()]).toEqual([status, { error: expect.stringContaining(cause) }]);
  }
  const { paths } = await json('/api/openapi.json');
  expect(paths['/api/runs/{run}/export'].get.responses[200].content).toHaveProperty(['application/x-ndjson']);

  // A run too large to finish stands in, so that only the client's leaving can end the reading.
  const { value: result } = await run.results()[Symbol.asyncIterator]().next();
  let [begun, ended] = [0, 0];
  const all = vi.spyOn(client.context.store.results, 'all').mockImplementation(async function* () {
    begun++;
    try {
      for (;;) yield await new Promise((resolve) => setImmediate(resolve, result));
    } finally {
      ended++;
    }
  });
  // CSV is left while its columns are still being found, and JSON Lines in mid-stream.
  for (const [n, format] of ['csv', 'jsonl'].entries()) {
    const leaving = new AbortController();
    const answer = fetch(`${url}${path}?format=${format}`, { signal: leaving.signal, headers: AUTHORIZED }).catch(
      () => {},
    );
    await (format === 'csv' ? expect.poll(() => begun, SOON).toBe(1) : answer);
    leaving.abort();
    await expect.poll(() => ended, SOON).toBe(n + 1);
  }

  all.mockImplementation(async function* () {
    yield { ...result, body: 'x'.repeat(1e6) };
    throw new Error('the database went away');
  });
  await expect(call(path).then((answer) => answer.text())).rejects.toThrow();
});
