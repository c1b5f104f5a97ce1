import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { BUILT_IN, failure, UnusableError } from '@steadfetch/core';
import { startOrigin } from '@steadfetch/testkit';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { Browser } from '../src/index.ts';
import { brief, client } from './client.ts';

const findChromium = () =>
  execFileSync('sh', ['-c', 'command -v chromium || command -v chromium-browser || command -v google-chrome'])
    .toString()
    .trim();
// The tests may run as root, or in a container.
const ENV = { STEADFETCH_NO_SANDBOX: '1' };
const browser = new Browser(findChromium, ENV);
afterAll(() => browser.close());

const script = (code) => ({ body: `<!doctype html><body><script>${code}</script>` });
const moved = (location, headers) => ({ status: 302, headers: { location, ...headers } });
const siteOf = (pages, options) => startOrigin(({ path }) => pages[path] ?? 404, options);

async function render(url, options = {}, using = browser) {
  const { get } = client();
  const sent = [];
  const send = (request) => {
    sent.push(request);
    return get(request.url, request);
  };
  const job = { url, headers: {}, timeouts: BUILT_IN.timeouts, maxBodyBytes: 1e6, maxRedirects: 3, storage: null };
  return { ...(await using.render({ ...job, send, ...options })), sent };
}

it('sends every request of a page through send, and has no other way out', async () => {
  const udp = createSocket('udp4');
  let datagrams = 0;
  await once(udp.on('message', () => datagrams++).bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => udp.close());
  const bystander = await startOrigin();
  const other = await siteOf({ '/frame': script("fetch('/from-frame')") }, { ip: '127.0.0.2' });
  const site = await siteOf({
    '/': moved('/app', { 'set-cookie': 'hop=1' }),
    '/app': {
      headers: { 'content-type': 'text/html' },
      body: Buffer.from(
        `<meta charset=latin1><link rel=preconnect href="${bystander.url()}"><img src=/photo.png><p id=out>caf\xe9</p>
        <iframe src="${other.url('/frame')}"></iframe><script>
        new WebSocket('ws://${bystander.host}/');
        const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' },
          { urls: 'turn:${bystander.host}?transport=tcp', username: 'a', credential: 'b' }] });
        peer.createDataChannel('x'); peer.setLocalDescription();
        open('/popup');
        const fromWorker = new Promise((resolve) => { new Worker('/worker.js').onmessage = resolve; });
        Promise.all([fetch('/old', { method: 'POST', body: new Uint8Array([104, 105]) }), fromWorker])
          .then(([answer]) => answer.text()).then((text) => out.append(text));</script>`,
        'latin1',
      ),
    },
    '/worker.js': {
      headers: { 'content-type': 'text/javascript' },
      body: "fetch('/from-worker').then(() => postMessage(1))",
    },
    '/old': { status: 307, headers: { location: '/data' } },
    '/data': { body: ' au lait' },
  });
  const headers = { authorization: 'Bearer t', 'user-agent': 'tester/1' };
  const browse = async (page) => {
    await page.getByText('au lait').waitFor();
    await expect
      .poll(() => [...site.hitsOf('/popup'), ...other.hitsOf('/from-frame')], { timeout: 20_000 })
      .toHaveLength(2);
  };
  const { outcome, finalUrl, sent } = await render(site.url(), { headers, hook: () => browse });

  expect(brief(outcome)).toContain('café au lait');
  expect([finalUrl, outcome.headers['content-type']]).toEqual([site.url('/app'), 'text/html; charset=utf-8']);
  const paths = ['/', '/app', '/data', '/frame', '/from-frame', '/from-worker', '/old', '/popup', '/worker.js'];
  expect(sent.map(({ url }) => url.pathname).sort()).toEqual(paths);
  expect(sent.filter(({ kind }) => kind === 'main').map(({ url }) => url.pathname)).toEqual(['/', '/app']);
  expect([site.hits.length + other.hits.length, bystander.wire().connections, datagrams]).toEqual([paths.length, 0, 0]);
  expect(site.hitsOf('/data')[0]).toMatchObject({
    method: 'POST',
    body: 'hi',
    headers: { ...headers, cookie: 'hop=1' },
  });
  expect(other.hits[0].headers['user-agent']).toBe('tester/1');
  expect(other.hits[0].headers).not.toHaveProperty('authorization');
});

it('carries cookies and local storage from one render to the next, and to no other', async () => {
  const site = await siteOf(
    {
      '/login': {
        headers: { 'content-type': 'application/json', 'set-cookie': ['a=1; Secure', 'b=2; HttpOnly'] },
        body: '{}',
      },
      '/': script("document.title = localStorage.seen = (localStorage.seen ?? '') + 'I'"),
    },
    { tls: true },
  );
  const login = await render(site.url('/login'));
  expect(brief(login.outcome)).toBe('{}');
  const first = await render(site.url(), { storage: login.storage });
  const second = await render(site.url(), { storage: JSON.parse(JSON.stringify(first.storage)) });
  const stranger = await render(site.url());
  expect([first, second, stranger].map(({ outcome }) => /<title>(I+)/.exec(brief(outcome))[1])).toEqual([
    'I',
    'II',
    'I',
  ]);
  expect(site.hitsOf('/').map((hit) => hit.headers.cookie)).toEqual(['a=1; b=2', 'a=1; b=2', undefined]);
});

it("follows a script's navigation and its slow requests, with the clock stopped for send", async () => {
  const site = await siteOf({
    '/': script("location = '/next'"),
    '/next': script("fetch('/slow').then((answer) => answer.text()).then((text) => { document.title = text; })"),
    '/slow': { delayMs: 3200, body: 'at last' },
  });
  const { outcome, finalUrl } = await render(site.url(), { timeouts: { ...BUILT_IN.timeouts, total_seconds: 3 } });
  expect([brief(outcome), finalUrl]).toEqual([expect.stringContaining('<title>at last'), site.url('/next')]);
});

it.each([
  ['an error page', { status: 530, body: '<p>down' }, {}, '<p>down'],
  ['a redirect loop', moved('/'), {}, 'too_many_redirects'],
  ['a redirect off the web', moved('tel:123'), {}, 'bad_response'],
  ['a DOM past the limit', script("document.body.append('x'.repeat(2000))"), { maxBodyBytes: 1000 }, 'too_large'],
  [
    'a script that never ends',
    script('for (;;);'),
    { timeouts: { ...BUILT_IN.timeouts, total_seconds: 0.5 } },
    'cut_off',
  ],
  ['a failure of send', 200, { send: async () => failure('proxy_auth', '407', false) }, 'proxy_auth'],
])('reports %s', async (_, reply, options, expected) => {
  expect(brief((await render((await siteOf({ '/': reply })).url(), options)).outcome)).toBe(expected);
});

it('rethrows what send and a hook throw, and the reason of an abort', async () => {
  const site = await startOrigin();
  const error = new Error('mine');
  const fail = () => Promise.reject(error);
  await expect(render(site.url(), { send: fail })).rejects.toBe(error);
  await expect(render(site.url(), { hook: () => fail })).rejects.toBe(error);
  const controller = new AbortController();
  const send = () => new Promise(() => controller.abort(error));
  await expect(render(site.url(), { send, signal: controller.signal })).rejects.toBe(error);
});

it('takes a crash for its own failure, and starts again', async () => {
  const site = await startOrigin();
  const browse = async (page) => {
    const session = await page.context().browser().newBrowserCDPSession();
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
    await page.waitForEvent('load');
  };
  expect(brief((await render(site.url(), { hook: () => browse })).outcome)).toBe('local');
  expect((await render(site.url())).outcome.status).toBe(200);
});

it('closes a browser that stays idle, and starts another when a page needs it', async () => {
  const [site, idling] = [await startOrigin(), new Browser(findChromium, ENV, 10)];
  onTestFinished(() => idling.close());
  const closings = [];
  const watch = (page) => closings.push(new Promise((resolve) => page.context().browser().on('disconnected', resolve)));
  await render(site.url(), { hook: () => watch }, idling);
  expect(await Promise.all(closings)).toHaveLength(1);
  expect((await render(site.url(), {}, idling)).outcome.status).toBe(200);
});

it('says how to install a missing browser, to every render that waits', async () => {
  const missing = new Browser(() => null, ENV);
  const site = await startOrigin();
  const errors = await Promise.all(site.urls(9).map((url) => render(url, {}, missing).catch((error) => error)));
  for (const error of errors) {
    expect(error).toBeInstanceOf(UnusableError);
    expect(error.message).toContain('steadfetch setup --browser');
  }
});
