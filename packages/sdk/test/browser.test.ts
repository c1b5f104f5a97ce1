import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, quick, start } from './harness.ts';
import { endings, moved } from './outcomes.ts';

const ENV = { PATH: process.env.PATH };
const page = (html, headers = {}) => ({ body: `<!doctype html><body>${html}`, headers });

it("sends a page's requests through the gate, the guard and the route, and keeps a session's storage", async () => {
  const { steadfetch } = await start(ENV);
  const proxy = await startProxy(undefined, { ip: '127.0.0.3' });
  const inner = await startOrigin(undefined, { ip: '127.0.0.2' });
  const parts = ['/1.js', '/2.js', inner.url('/3.js')].map((src) => `<script src="${src}"></script>`).join('');
  const site = await startOrigin(({ path, nth }) => {
    if (path.endsWith('.js')) return { body: ';', delayMs: 30, headers: { 'content-type': 'text/javascript' } };
    if (path === '/in') return page(`${parts}<img src="/picture"><script>localStorage.who = 'ann'</script>`);
    if (path === '/who' && nth === 1) return 503;
    return page(`<script>document.write('<h1>' + localStorage.who + '</h1>')</script>`);
  });
  const policy = quick(
    { render: true, route: 'pool', max_concurrency: 1, extract: { who: 'h1' } },
    { allow_private: ['127.0.0.1/32'], routes: { pool: { proxies: [proxy.url()] } } },
  );
  const records = [
    { url: site.url('/in'), session: 's' },
    { url: site.url('/who'), session: 's' },
    site.url('/stranger'),
  ];
  const run = await steadfetch.fetch(records, { policy, concurrency: 1 });

  expect(await collect(run.results())).toMatchObject([
    { state: 'ok', attempts: 1 },
    { data: { who: 'ann' }, attempts: 2 },
    { data: { who: 'undefined' } },
  ]);
  expect([site.peak, site.hitsOf('/2.js').length, site.hitsOf('/picture').length]).toEqual([1, 1, 0]);
  expect(inner.wire().connections).toBe(0);
  expect(new Set(site.hits.map(({ from }) => from))).toEqual(new Set([proxy.ip]));
  expect((await run.status()).bytes).toBe(proxy.wire().bytesIn + proxy.wire().bytesOut);
});

it('gives the rendered and the plain steps of a session one jar', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin(({ path }) => page('', { 'set-cookie': `${path.slice(1)}=1` }));
  const records = [{ url: site.url('/form') }, { url: site.url('/login'), method: 'POST' }, { url: site.url('/home') }];
  await steadfetch.fetch(
    records.map((record) => ({ ...record, session: 's' })),
    { policy: quick({ render: true }) },
  );

  const cookiesAt = (path) => site.hitsOf(path)[0].headers.cookie?.split('; ').sort();
  expect([cookiesAt('/login'), cookiesAt('/home')]).toEqual([['form=1'], ['form=1', 'login=1']]);
});

it('does not submit a form again because the page after it failed', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin(({ path }) => {
    if (path === '/') return page('<form method="post" action="/buy"><button>Buy</button></form>');
    return path === '/buy' ? moved('/receipt', 303) : 500;
  });
  const policy = quick({ render: true, max_attempts: 2 });
  const run = await steadfetch.fetch([site.url()], { policy, browse: (tab) => tab.click('button') });

  expect(site.hitsOf('/buy')).toHaveLength(1);
  expect(await endings(run)).toEqual(['unsafe_to_retry']);
});
