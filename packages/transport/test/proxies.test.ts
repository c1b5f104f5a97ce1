import net from 'node:net';
import { listen, pageOf, startOrigin, startProxy } from '@steadfetch/testkit';
import { describe, expect, it } from 'vitest';
import { brief, client, exitOf } from './client.ts';

const ways = ['http', 'https', 'socks5'].flatMap((scheme) => [false, true].map((tls) => ({ scheme, tls })));

describe.each(ways)('a $scheme proxy (target with TLS: $tls)', ({ scheme, tls }) => {
  const forwarded = scheme !== 'socks5' && !tls;
  async function through(judge, credentials, terms) {
    const [site, proxy] = [await startOrigin(undefined, { tls }), await startProxy(judge, { scheme })];
    return { site, proxy, ...client({ exit: exitOf(proxy.url(credentials), terms) }) };
  }

  it('carries a request, keeps the password from the site, and counts every byte', async () => {
    const { site, proxy, send } = await through(undefined, 'ann:p%40ss:w%zz/#', {
      cost_per_gb: 8,
      cost_per_request: 1,
    });
    const { outcome, bytesSent, bytesReceived, cost } = await send(site.url('/x?y'));
    expect(brief(outcome)).toBe(pageOf('/x?y'));
    expect(proxy.asks).toEqual([{ user: 'ann', password: 'p@ss:w%zz/#', target: site.host }]);
    expect(site.hits[0].headers).not.toHaveProperty('proxy-authorization');
    expect(proxy.wire()).toMatchObject({ bytesIn: bytesSent, bytesOut: bytesReceived });
    expect(cost).toBeCloseTo(1 + (bytesSent + bytesReceived) * 8e-9, 12);
  });

  it('gets a key with an empty password', async () => {
    const { site, proxy, get } = await through(undefined, 'only-a-key:');
    expect((await get(site.url())).status).toBe(200);
    expect(proxy.asks[0]).toMatchObject({ user: 'only-a-key', password: '' });
  });

  it.each([
    ['bad_credentials', 'proxy_auth', false],
    ['forbidden', 'proxy_refused', false],
    ['no_target', 'proxy_no_target', false],
    ['hang_up', 'proxy_silent', forwarded],
  ])('is blamed for %s', async (verdict, kind, sent) => {
    const { site, send } = await through(() => verdict, 'ann:open-sesame');
    const { outcome, bytesSent } = await send(site.url());
    expect(outcome).toMatchObject({ kind, sent, message: expect.stringContaining('pool#1') });
    expect(JSON.stringify(outcome)).not.toContain('open-sesame');
    expect([bytesSent > 0, site.hits.length]).toEqual([true, 0]);
    if (verdict === 'bad_credentials' && scheme !== 'socks5') {
      expect(outcome).toMatchObject({ message: expect.stringContaining('407'), reply: { status: 407 } });
    }
  });

  it('is blamed for silence, and for being down', async () => {
    const { site, proxy, get } = await through(() => 'silence');
    const timeouts = forwarded ? { read_seconds: 0.05 } : { connect_seconds: 1.5 };
    expect((await get(site.url(), { timeouts })).kind).toBe('proxy_silent');
    await proxy.close();
    expect(await get(site.url())).toMatchObject({ kind: 'proxy_unreachable', sent: false });
  });
});

it("does not blame a proxy for the target's certificate, or the target for the proxy's", async () => {
  const untrusted = await startOrigin(undefined, { tls: true, ip: '127.0.0.2' });
  const [good, bad] = [await startProxy(), await startProxy(undefined, { scheme: 'https', ip: '127.0.0.2' })];
  const { get } = client();
  expect((await get(untrusted.url(), { exit: exitOf(good.url()) })).kind).toBe('tls');
  expect((await get(untrusted.url(), { exit: exitOf(bad.url()) })).kind).toBe('proxy_unreachable');
});

it.each(['http', 'socks5h'])('says when a proxy does not speak %s', async (scheme) => {
  const other = await listen(net.createServer((socket) => socket.on('data', () => socket.write('220 mail ready\r\n'))));
  const outcome = await client().get(`https://${other.host}/`, { exit: exitOf(`${scheme}://${other.host}`) });
  expect(outcome).toMatchObject({ kind: 'proxy_unreachable', message: expect.stringContaining('check its scheme') });
});

it.each([
  [{}, { status: 503 }],
  [{ 'proxy-status': 'cdn; error=connection_timeout, ours' }, { status: 503 }],
  [{ 'proxy-status': 'ours; error=http_response_timeout' }, { kind: 'proxy_no_target', sent: true }],
  [{ 'x-squid-error': 'ERR_CONNECT_FAIL 111' }, { kind: 'proxy_no_target', sent: false }],
  [{ server: 'tinyproxy/1.11' }, { kind: 'proxy_no_target' }],
])("tells a proxy's own 503 from the target's by %j", async (headers, expected) => {
  const proxy = await startOrigin(() => ({ status: 503, headers }));
  expect(await client().get(proxy.url(), { exit: exitOf(proxy.url()) })).toMatchObject(expected);
});

it('erases a password that a proxy echoes, and leaves a redirect alone', async () => {
  const proxy = await startOrigin(({ headers }) => ({
    status: 407,
    headers: { 'x-got': headers['proxy-authorization'], location: '/shop' },
    body: 'wrong password: shop',
  }));
  const { reply } = await client().get(proxy.url(), { exit: exitOf(`ann:shop@${proxy.host}`) });
  expect(reply.headers).toMatchObject({ 'x-got': 'Basic [redacted]', location: '/shop' });
  expect(brief(reply)).toBe('wrong password: [redacted]');
});

it.each([
  [{}, undefined, 1],
  [{ gateway: true }, undefined, 4],
  [{ gateway: true, requests_per_connection: 2 }, undefined, 2],
  [{ gateway: true }, 'cart7', 1],
])('with %j and the session %s, four requests take %i connections', async (terms, sessionId, connections) => {
  const [site, proxy] = [await startOrigin(undefined, { tls: true }), await startProxy()];
  const { get } = client({ exit: exitOf(proxy.url('ann-{session}:pw'), terms), sessionId });
  for (const url of site.urls(4)) await get(url);
  const users = proxy.asks.map((ask) => ask.user);
  expect([users.length, new Set(users).size]).toEqual([connections, connections]);
  expect(users[0]).toMatch(sessionId ? /^ann-cart7$/ : /^ann-[a-z\d]{12}$/);
});

it('does not blame the page when a proxy answers an http request in another protocol', async () => {
  const other = await startOrigin(() => ({ raw: Buffer.of(5, 0xff) }));
  const outcome = await client().get(other.url(), { exit: exitOf(other.url()) });
  expect(outcome).toMatchObject({ kind: 'proxy_silent', message: expect.stringContaining('check its scheme') });
});
