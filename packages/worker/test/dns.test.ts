import { startOrigin, startResolver } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { endings } from '../../sdk/test/outcomes.ts';

const LOOPBACK = { addresses: ['127.0.0.1'] };
const named = (label) => `${label}.test.`;

/** A client whose look-ups go to a name server of the test's own, and a site that every name may lead to. */
async function startWith(zoneOf) {
  const resolver = await startResolver(zoneOf);
  onTestFinished(resolver.close);
  const site = await startOrigin();
  const urlOf = (label, page = '') => `http://${named(label)}:${site.port}/${page}`;
  return { ...(await start({ STEADFETCH_DNS: resolver.address })), resolver, urlOf };
}

test('a name that does not exist gets one more attempt, and then fails with dns', async () => {
  const { steadfetch, resolver, urlOf } = await startWith((name) =>
    name === 'late.test' && resolver.asked.filter((asked) => asked === name).length > 1 ? LOOPBACK : {},
  );
  const urls = [urlOf('gone'), urlOf('late')];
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
  let zone = {};
  const { steadfetch, urlOf } = await startWith(() => zone);
  const urls = ['a', 'b', 'c'].map((page) => urlOf('new', page));
  const run = await steadfetch.fetch(urls, { run: 'r', policy: quick() });
  expect(await endings(run)).toEqual(['dns', 'dns', 'dns']);

  zone = LOOPBACK;
  await run.retry({ reason: 'dns' });
  await steadfetch.fetch(null, { run: 'r' });
  expect(await endings(run)).toEqual(['ok', 'ok', 'ok']);
});

test('a resolver that fails from the first look-up costs no attempt, and the status says why the hosts wait', async () => {
  let zone = { fault: 'servfail' };
  const { steadfetch, urlOf } = await startWith(() => zone);
  const urls = ['a', 'b', 'c'].flatMap((label) => [urlOf(label, 1), urlOf(label, 2)]);
  const policy = quick({ max_attempts: 1, breaker: { failures: 1 } }, { targets: { 'a.test': { robots: 'ignore' } } });
  await steadfetch.enqueue(urls, { run: 'r', policy });
  const fetching = steadfetch.fetch(null, { run: 'r' });
  const causes = async () => (await (await steadfetch.run('r')).status()).waiting.map(({ cause }) => cause);
  await eventually(causes).toEqual(['resolver', 'resolver', 'resolver']);

  zone = LOOPBACK;
  expect(await collect((await fetching).results())).toMatchObject(urls.map(() => ({ state: 'ok', attempts: 1 })));
});

test("while other names resolve, the resolver's failure for one is that host's, and is retried", async () => {
  const { steadfetch, urlOf } = await startWith((name) => (name === 'good.test' ? LOOPBACK : { fault: 'servfail' }));
  const policy = quick({ robots: 'ignore', max_attempts: 3 });
  const run = await steadfetch.fetch([urlOf('good'), urlOf('lame')], { policy });
  expect(await collect(run.results())).toMatchObject([
    { state: 'ok' },
    { reason: 'attempts_exhausted', attempts: 3, error: expect.stringContaining('ESERVFAIL') },
  ]);
});
