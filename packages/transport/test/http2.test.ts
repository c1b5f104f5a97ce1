import { randomBytes } from 'node:crypto';
import http2 from 'node:http2';
import net from 'node:net';
import tls from 'node:tls';
import { gzipSync } from 'node:zlib';
import { certificate, listen, startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { brief, client, exitOf } from './client.ts';

const sayVersion = ({ httpVersion }, response) => response.end(httpVersion);

async function serve(handler = sayVersion, options = {}) {
  const site = await listen(http2.createSecureServer({ ...certificate(), ...options }, handler));
  return { ...site, url: `https://${site.host}/` };
}

it.each([
  ['auto', true, '1.1'],
  ['auto', false, '2.0'],
  [true, true, '2.0'],
  [false, true, '1.1'],
])('with http2: %s, where HTTP/1.1 is allowed: %s, speaks %s', async (setting, allowHTTP1, version) => {
  const { url } = await serve(sayVersion, { allowHTTP1 });
  expect(brief(await client().get(url, { http2: setting }))).toBe(version);
});

it('falls back to HTTP/1.1 under true, and names the key under false', async () => {
  const { get } = client();
  expect((await get((await startOrigin(undefined, { tls: true })).url(), { http2: true })).status).toBe(200);
  const refused = await get((await serve()).url, { http2: false });
  expect(refused).toMatchObject({ kind: 'tls', message: expect.stringContaining('http2: auto') });
});

it.each([
  ['its own frames', (socket) => socket.end(Buffer.from([0, 0, 0, 4, 0, 0, 0, 0, 0]))],
  ['a hang-up', (socket) => socket.destroy()],
])('finds out about a server that chooses no protocol, and meets HTTP/1.1 with %s', async (_, refuse) => {
  const servers = [
    tls.createServer(certificate(), (socket) => socket.on('error', () => {}).once('data', () => refuse(socket))),
    http2.createSecureServer(certificate(), sayVersion),
  ];
  const site = await listen(net.createServer((socket) => servers.shift().emit('connection', socket)));
  expect(brief(await client().get(`https://${site.host}/`))).toBe('2.0');
});

it('asks again over HTTP/2 after a 505, and keeps the 505 of a host that has no HTTP/2', async () => {
  const picky = await serve(
    ({ httpVersion }, response) => response.writeHead(httpVersion === '2.0' ? 200 : 505).end(),
    {
      allowHTTP1: true,
    },
  );
  const plain = await startOrigin(() => 505, { tls: true });
  const { get } = client();
  expect([(await get(picky.url)).status, (await get(plain.url())).status, plain.hits.length]).toEqual([200, 505, 1]);
});

it('remembers the host, reuses the connection, and counts its bytes through a proxy', async () => {
  const [site, proxy] = [await serve(), await startProxy()];
  const { send } = client({ exit: exitOf(proxy.url()) });
  const exchanges = [await send(site.url), await send(site.url), await send(site.url)];
  expect(exchanges.map(({ outcome }) => brief(outcome))).toEqual(['2.0', '2.0', '2.0']);
  expect(exchanges.reduce((sum, { bytesReceived }) => sum + bytesReceived, 0)).toBe(proxy.wire().bytesOut);
  await send(site.url, { fresh: true });
  expect(proxy.asks).toHaveLength(3);
  expect(brief(await client().get(site.url, { allowPrivate: false }))).toBe('blocked_address');
});

it('speaks HTTP/2 through a SOCKS proxy', async () => {
  const [site, proxy] = [await serve(), await startProxy(undefined, { scheme: 'socks5' })];
  const { outcome, bytesReceived } = await client({ exit: exitOf(proxy.url()) }).send(site.url);
  expect([brief(outcome), bytesReceived]).toEqual(['2.0', proxy.wire().bytesOut]);
});

it('carries headers and bodies both ways, within the limit', async () => {
  const page = randomBytes(1_500_000);
  const { url } = await serve(async (request, response) => {
    const echo = `${request.method} ${request.url} ${request.headers['x-note']} ${(await request.toArray()).join('')}`;
    response.writeHead(200, { echo, 'set-cookie': ['a=1', 'b=2'], 'content-encoding': 'gzip' });
    response.end(gzipSync(page, { level: 0 }));
  });
  const { get } = client({ http2: true });
  const outcome = await get(`${url}a?b`, { method: 'POST', headers: { 'x-note': 'hi', te: 'gzip' }, body: 'sent' });
  expect(outcome.headers).toMatchObject({ echo: 'POST /a?b hi sent', 'set-cookie': ['a=1', 'b=2'] });
  expect(outcome.body.equals(page)).toBe(true);
  expect(brief(await get(url, { maxBodyBytes: 1e5 }))).toBe('too_large');
  expect(await get(url, { headers: { 'x-note': 'a\r\nb' } })).toMatchObject({ kind: 'bad_response', sent: false });
});

it.each([
  ['a reset stream', ({ stream }) => stream.close(http2.constants.NGHTTP2_REFUSED_STREAM), 'reset'],
  [
    'a reset in the body',
    ({ stream }, response) => response.write('half', () => stream.destroy(new Error())),
    'cut_off',
  ],
  ['a reset with NO_ERROR', ({ stream }, response) => response.write('half', () => stream.destroy()), 'cut_off'],
  ['a lost connection', ({ stream }, response) => response.write('half', () => stream.session.destroy()), 'cut_off'],
  ['a short body', (_, response) => response.writeHead(200, { 'content-length': 9 }).end('half'), 'cut_off'],
  ['silence', () => {}, 'silent'],
])('takes %s for what it is', async (_, handler, kind) => {
  const { url } = await serve(handler);
  const timeouts = kind === 'silent' ? { read_seconds: 0.1 } : {};
  expect(brief(await client().get(url, { http2: true, timeouts }))).toBe(kind);
});

const [DATA, HEADERS, RST_STREAM, SETTINGS, GOAWAY] = [0, 1, 3, 4, 7];
const frame = (type, flags, streamId, payload) =>
  Buffer.from([0, 0, payload.length, type, flags, 0, 0, 0, streamId, ...payload]);
const reset = (code) => frame(RST_STREAM, 0, 1, [0, 0, 0, code]);
const goAway = (lastId, code) => frame(GOAWAY, 0, 0, [0, 0, 0, lastId, 0, 0, 0, code]);
// In HPACK, 0x88 is `:status: 200`, and 0x5c begins a Content-Length.
const head = (...fields) => frame(HEADERS, 4, 1, [0x88, ...fields]);
const data = (flags) => frame(DATA, flags, 1, Buffer.from('page'));

it.each([
  ['a refused stream', [reset(7)], { kind: 'reset', sent: false }],
  ['a GOAWAY below the stream', [goAway(0, 0)], { kind: 'reset', sent: false }],
  ['a GOAWAY with an error below the stream', [goAway(0, 11)], { kind: 'reset', sent: false }],
  ['a GOAWAY that includes the stream', [goAway(1, 11)], { kind: 'reset', sent: true }],
  ['a cancelled stream', [reset(8)], { kind: 'reset', sent: true }],
  ['a refusal after the answer began', [head(), data(0), reset(7)], { kind: 'cut_off', sent: true }],
  ['NO_ERROR in place of the end', [head(), data(0), reset(0)], { kind: 'cut_off' }],
  ['NO_ERROR after the end', [head(), data(1), reset(0)], { body: Buffer.from('page') }],
  ['NO_ERROR after the stated length', [head(0x5c, 1, 0x34), data(0), reset(0)], { body: Buffer.from('page') }],
  ['an end by trailers', [head(), data(0), frame(HEADERS, 5, 1, [0, 1, 0x61, 1, 0x62])], { body: Buffer.from('page') }],
])('reads %s', async (_, frames, expected) => {
  const server = tls.createServer({ ...certificate(), ALPNProtocols: ['h2'] }, (socket) => {
    socket.on('error', () => {}).write(frame(SETTINGS, 0, 0, []));
    socket.on('data', (bytes) => bytes.includes('item=1') && socket.write(Buffer.concat(frames)));
  });
  const options = { http2: true, method: 'POST', body: 'item=1', repeatable: false };
  expect(await client().get(`https://${(await listen(server)).host}/`, options)).toMatchObject(expected);
});
