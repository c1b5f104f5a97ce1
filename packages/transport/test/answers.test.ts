import net from 'node:net';
import { listen, pageOf, startOrigin } from '@steadfetch/testkit';
import { describe, expect, it } from 'vitest';
import { brief, client } from './client.ts';

const OK = 'HTTP/1.1 200 OK\r\n';
const fetchReply = async (reply, options) =>
  client().get((await startOrigin(typeof reply === 'function' ? reply : () => reply)).url(), options);

function drip({ response }, status = 200) {
  const timer = setInterval(() => response.write('.'), 10);
  response.writeHead(status).on('close', () => clearInterval(timer));
  return 'silence';
}

describe('a request', () => {
  it('carries its method, headers and body, and decides the framing itself', async () => {
    const site = await startOrigin();
    const headers = { 'x-city': 'Łódź', 'content-length': '999', expect: '100-continue' };
    expect(brief(await client().get(site.url('/a?#top'), { method: 'PUT', headers, body: 'ñ' }))).toBe(pageOf('/a?'));
    expect(site.hits[0]).toMatchObject({
      method: 'PUT',
      body: 'ñ',
      headers: { host: site.host, 'content-length': '2' },
    });
    expect(Buffer.from(site.hits[0].headers['x-city'], 'latin1').toString()).toBe('Łódź');
    expect(site.hits[0].headers['accept-encoding']).toMatch(/gzip.*br/);
  });

  it('may have a very long URL, and credentials in it', async () => {
    const site = await startOrigin();
    const path = `/${'k'.repeat(100_000)}`;
    await client().get(`http://ann:p%40ss@${site.host}${path}`);
    expect(site.hits[0]).toMatchObject({ path, headers: { authorization: `Basic ${btoa('ann:p@ss')}` } });
  });

  it('is not sent with a line break in a header', async () => {
    const site = await startOrigin();
    const outcome = await client().get(site.url(), { headers: { 'x-note': 'a\r\nb: c' } });
    expect(outcome).toMatchObject({ kind: 'bad_response', sent: false, message: expect.stringContaining('x-note') });
    expect(site.hits).toEqual([]);
  });
});

describe('an odd answer', () => {
  it.each([
    ['large headers', { headers: { 'x-policy': 'p'.repeat(200_000) }, body: 'fine' }, 200, 'fine'],
    ['early hints', { raw: `HTTP/1.1 103 Hints\r\nlink: </a>\r\n\r\n${OK}content-length: 4\r\n\r\nfine` }, 200, 'fine'],
    ['no framing', { raw: `HTTP/1.0 200 OK\r\n\r\n${'z'.repeat(900_000)}` }, 200, 'z'.repeat(900_000)],
    ['bytes past its length', { raw: `${OK}content-length: 4\r\n\r\nfine\n\nmore` }, 200, 'fine'],
    ['a 304 with a length', { raw: 'HTTP/1.1 304 Same\r\ncontent-length: 70\r\n\r\n' }, 304, ''],
    ['a 407 from the site itself', { status: 407, body: 'who?' }, 407, 'who?'],
    ['an error with a cut body', { raw: 'HTTP/1.1 503 Busy\r\ncontent-length: 70\r\n\r\nlat' }, 503, 'lat'],
    ['an error with a huge body', { status: 404, body: 'n'.repeat(3e6) }, 404, 'n'.repeat(65_536)],
  ])('is read: %s', async (_, reply, status, body) => {
    const outcome = await fetchReply(reply, { maxBodyBytes: 1e6 });
    expect([outcome.status, brief(outcome)]).toEqual([status, body]);
  });

  it('has no body after HEAD, or where only the status is wanted', async () => {
    expect(brief(await fetchReply({ headers: { 'content-length': 9e9 } }, { method: 'HEAD' }))).toBe('');
    expect(brief(await fetchReply((hit) => drip(hit), { read: 'head' }))).toBe('');
    expect(brief(await fetchReply({ status: 429, body: 'later' }, { read: 'head' }))).toBe('later');
  });

  it('keeps an error status whose body never ends', async () => {
    expect((await fetchReply((hit) => drip(hit, 503), { timeouts: { total_seconds: 2 } })).status).toBe(503);
  });
});

describe('a failure', () => {
  it.each([
    ['a reset', 'reset', 'reset'],
    ['a close', 'close', 'reset'],
    ['half a head', { raw: `${OK}content-ty` }, 'cut_off'],
    ['a short body', { raw: `${OK}content-length: 9\r\n\r\nabc` }, 'cut_off'],
    ['a short body before a close', { raw: `${OK}connection: close\r\ncontent-length: 9\r\n\r\nabc` }, 'cut_off'],
    ['no last chunk', { raw: `${OK}connection: close\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n` }, 'cut_off'],
    ['another protocol', { raw: '220 mail ready\r\n' }, 'bad_response'],
    ['two lengths', { raw: `${OK}content-length: 1\r\ncontent-length: 2\r\n\r\nab` }, 'bad_response'],
    ['nothing after a 100', { raw: 'HTTP/1.1 100 Continue\r\n\r\n' }, 'cut_off'],
    ['endless headers', { headers: { 'x-policy': 'p'.repeat(300_000) } }, 'bad_response'],
    ['a stated length past the limit', { raw: `${OK}content-length: 99999999999\r\n\r\n` }, 'too_large'],
  ])('has its kind: %s', async (_, reply, kind) => {
    const outcome = await fetchReply(reply);
    expect(outcome).toMatchObject({ kind, sent: true });
    expect(outcome.message).not.toMatch(/UND_ERR/);
  });

  it('is a cut-off when a body with no framing ends in a reset', async () => {
    const outcome = await fetchReply(({ response: { socket } }) => {
      socket.write('HTTP/1.0 200 OK\r\n\r\nthe first half', () => socket.resetAndDestroy());
      return 'silence';
    });
    expect(outcome.kind).toBe('cut_off');
  });

  it('names the time-out that ran out', async () => {
    const silent = await fetchReply('silence', { timeouts: { read_seconds: 0.05 } });
    expect(silent).toMatchObject({ kind: 'silent', sent: true, message: expect.stringContaining('read_seconds') });
    const slow = await fetchReply((hit) => drip(hit), { timeouts: { total_seconds: 2 } });
    expect(slow).toMatchObject({ kind: 'cut_off', message: expect.stringContaining('total_seconds') });

    const mute = await listen(net.createServer());
    const stuck = await client().get(`https://${mute.host}/`, { timeouts: { connect_seconds: 0.05 } });
    expect(stuck).toMatchObject({
      kind: 'unreachable',
      sent: false,
      message: expect.stringContaining('connect_seconds'),
    });
  });

  it('is not put off by endless early hints', async () => {
    const hints = ({ response }) => {
      const timer = setInterval(() => response.writeEarlyHints({ link: '</a>; rel=preload' }), 10);
      response.on('close', () => clearInterval(timer));
      return 'silence';
    };
    expect((await fetchReply(hints, { timeouts: { read_seconds: 0.1 } })).message).toContain('read_seconds');
  });

  it('was not sent if there was no connection', async () => {
    const [gone, plain, secure] = [
      await startOrigin(),
      await startOrigin(),
      await startOrigin(undefined, { tls: true }),
    ];
    await gone.close();
    const { get } = client();
    expect(await get(gone.url())).toMatchObject({ kind: 'refused', sent: false });
    expect(await get(`https://${plain.host}/`)).toMatchObject({ kind: 'tls', sent: false });
    const untrusted = await startOrigin(undefined, { tls: true, ip: '127.0.0.2' });
    expect(await get(untrusted.url())).toMatchObject({ kind: 'tls', sent: false });
    expect((await get(`https://localhost:${secure.port}/`)).status).toBe(200);
  });
});

it.each([
  ['bytes 0-3/1000', {}, 'cut_off'],
  ['bytes 0-3/*', {}, 'cut_off'],
  ['bytes 0-9/10', {}, 'cut_off'],
  ['bytes 0-3/4', {}, 'part'],
  ['bytes 0-3/1000', { headers: { range: 'bytes=0-3' } }, 'part'],
  ['bytes 0-3/1000', { read: 'head' }, ''],
])('takes a 206 with %s, under %j, for "%s"', async (range, options, expected) => {
  const reply = { status: 206, headers: { 'content-range': range }, body: 'part' };
  expect(brief(await fetchReply(reply, options))).toBe(expected);
});
