import { startOrigin } from '@steadfetch/testkit';
import { expect, test, vi } from 'vitest';
import { collect, quick, start } from './harness.ts';
import { endings } from './outcomes.ts';

const { lookup } = vi.hoisted(() => ({ lookup: vi.fn() }));
vi.mock('node:dns/promises', () => ({ lookup }));

/** A label of 64 letters is refused before any name server is asked, should the mock ever be passed by. */
const named = (label) => `${label}.${'a'.repeat(64)}.invalid`;

function resolveOnly(exists) {
  lookup.mockImplementation(async (name) => {
    if (exists(name)) return [{ address: '127.0.0.1', family: 4 }];
    throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: 'ENOTFOUND' });
  });
}

test('a name that does not exist gets one more attempt, and then fails with dns', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  let asked = 0;
  resolveOnly((name) => name === named('late') && ++asked > 1);
  const urls = ['gone', 'late'].map((label) => `http://${named(label)}:${site.port}/`);
  const run = await steadfetch.fetch(urls, { policy: quick({ robots: 'ignore' }) });

  expect(await collect(run.results())).toMatchObject([
    { state: 'failed', reason: 'dns', attempts: 2, error: expect.stringContaining('ENOTFOUND') },
    { state: 'ok', attempts: 2 },
  ]);
  expect(await collect(run.evidence({ url: urls[0] }))).toMatchObject([
    { layer: 'network', http_status: null, decision: 'backoff_same_policy' },
    { layer: 'network', http_status: null, decision: 'stop' },
  ]);
});

test('where robots.txt meets no such name the URLs fail with dns, and retry looks the name up again', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin();
  resolveOnly(() => false);
  const urls = ['a', 'b', 'c'].map((page) => `http://${named('new')}:${site.port}/${page}`);
  const run = await steadfetch.fetch(urls, { run: 'r', policy: quick() });
  expect(await endings(run)).toEqual(['dns', 'dns', 'dns']);

  resolveOnly(() => true);
  await run.retry({ reason: 'dns' });
  await steadfetch.fetch(null, { run: 'r' });
  expect(await endings(run)).toEqual(['ok', 'ok', 'ok']);
});
