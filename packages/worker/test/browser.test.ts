import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it, onTestFinished, vi } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved } from '../../sdk/test/outcomes.ts';

// The tests may run as root, or in a container.
const ENV = { PATH: process.env.PATH, STEADFETCH_NO_SANDBOX: '1' };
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

it('retries a page whose own data request failed, and waits for its expected selector', async () => {
  const { steadfetch } = await start(ENV);
  const other = await startOrigin(() => 503, { ip: '127.0.0.2' });
  const load = (url, method = 'GET') => `fetch('${url}', { method: '${method}' })`;
  const scripts = {
    '/flaky': load('/api/flaky', 'POST'),
    '/broken': load('/api/down'),
    '/mends': `${load('/api/mends')}.then(() => ${load('/api/mends')})`,
    '/unharmed': `${load('/api/absent')}; ${load(other.url())}`,
    '/late': `${load('/api/down')}; setTimeout(() => document.body.append(document.createElement('h1')), 1500)`,
    '/never': '',
  };
  const site = await startOrigin(({ path, nth }) => {
    if (path in scripts) return page(`<script>${scripts[path]}</script>`);
    return path === '/api/absent' ? 404 : path === '/api/down' || nth === 1 ? 500 : 200;
  });
  const expecting = { expect: { selector: 'h1' } };
  const policy = quick(
    { render: true, max_attempts: 2, breaker: { failures: 100 }, timeouts: { read_seconds: 3 } },
    { targets: { [`${site.host}/late`]: expecting, [`${site.host}/never`]: expecting } },
  );
  const run = await steadfetch.fetch(
    Object.keys(scripts).map((path) => site.url(path)),
    { policy },
  );

  expect(await collect(run.results())).toMatchObject([
    { state: 'ok', attempts: 2 },
    { reason: 'attempts_exhausted', error: expect.stringMatching(/HTTP 500.*GET \S+\/api\/down/) },
    { state: 'ok', attempts: 1 },
    { state: 'ok', attempts: 1 },
    { state: 'ok', attempts: 1 },
    { reason: 'invalid_content', attempts: 1 },
  ]);
});

it("sends a hook's own requests over the route and past the guard, with the browser's cookies", async () => {
  const { steadfetch } = await start(ENV);
  const proxy = await startProxy(undefined, { ip: '127.0.0.3' });
  const inner = await startOrigin(undefined, { ip: '127.0.0.2' });
  const site = await startOrigin(({ path, headers, body }) => {
    if (path === '/old') return moved('/app');
    if (path === '/in?a=1&b=2') return { status: 307, headers: { location: '/echo', 'set-cookie': 'sid=2' } };
    return path === '/app' ? page('', { 'set-cookie': 'seen=1' }) : { body: `${body} ${headers.cookie}` };
  });
  const got = [];
  const ask = async (tab) => {
    const answer = await tab.request.post(site.url('/in?a=1'), { params: { b: 2 }, form: { user: 'ann' } });
    got.push(answer.url(), await answer.text(), await tab.request.get(inner.url()).catch(String));
    await tab.route('**/data', async (route) => route.fulfill({ response: await route.fetch() }));
    got.push(await tab.evaluate("fetch('/data').then((answer) => answer.text())"));
  };
  const targets = { [`${site.host}/app`]: { browser: { hook: 'ask' } }, '127.0.0.2': { route: 'direct' } };
  const routes = { pool: { proxies: [proxy.url()] } };
  const policy = quick({ render: true, route: 'pool' }, { allow_private: ['127.0.0.1/32'], routes, targets });
  const run = await steadfetch.fetch([site.url('/old')], { policy, hooks: { ask } });

  expect(await endings(run)).toEqual(['ok']);
  expect(got).toEqual([
    site.url('/echo'),
    'user=ann seen=1; sid=2',
    expect.stringContaining('allow_private'),
    ' seen=1; sid=2',
  ]);
  expect([new Set(site.hits.map(({ from }) => from)), inner.wire().connections]).toEqual([new Set([proxy.ip]), 0]);
});

it('blocks a run that would render as root', async () => {
  const { steadfetch } = await start({ PATH: ENV.PATH });
  const asRoot = vi.spyOn(process, 'geteuid').mockReturnValue(0);
  onTestFinished(() => asRoot.mockRestore());
  const site = await startOrigin();
  const run = await steadfetch.fetch([site.url()], { policy: quick({ render: true }) });
  expect(await run.status()).toMatchObject({
    pending: 1,
    blocked_reason: expect.stringMatching(/root.*STEADFETCH_NO_SANDBOX/),
  });
});

it('does not submit a form again because the page after it failed', async () => {
  const { steadfetch } = await start(ENV);
  const site = await startOrigin(({ path }) => {
    if (path === '/') return page('<form method="post" action="/buy"><button>Buy</button></form>');
    return path === '/buy' ? moved('/receipt', 303) : 500;
  });
  const policy = quick({ render: true, max_attempts: 2, browser: { hook: 'buy' } });
  const run = await steadfetch.fetch([site.url()], { policy, hooks: { buy: (tab) => tab.click('button') } });

  expect(site.hitsOf('/buy')).toHaveLength(1);
  expect(await endings(run)).toEqual(['unsafe_to_retry']);
});
