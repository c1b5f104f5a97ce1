import { execFileSync } from 'node:child_process';
import { constants, X509Certificate } from 'node:crypto';
import https from 'node:https';
import { BUILT_IN, UnusableError } from '@steadfetch/core';
import { certificate, listen, startOrigin, startProxy } from '@steadfetch/testkit';
import { describe, expect, it } from 'vitest';
import { brief, client, exitOf } from './client.ts';
import { bundleOf, issue } from './pki.ts';

const root = issue({ ca: true });
const [leaf, me, stranger] = [issue({ by: root }), issue({ by: root }), issue({})];
const tlsOf = (settings = {}) => ({ tls: { ...BUILT_IN.tls, ca_file: root.cert_file, ...settings } });
const pairOf = ({ cert_file, key_file }) => ({ cert_file, key_file });
const naming = (key) => ({ kind: 'tls', message: expect.stringContaining(key) });

async function serve({ cert, key }, options = {}, handler = (_, response) => response.end('hello')) {
  const site = await listen(https.createServer({ cert, key, ...options }, handler));
  return { ...site, url: `https://${site.host}/` };
}

it('trusts a private root only where it is named, and keeps the other roots', async () => {
  const [{ url }, other] = [await serve(leaf), await startOrigin(undefined, { tls: true })];
  const { get } = client();
  expect(brief(await get(url, tlsOf()))).toBe('hello');
  expect(await get(url)).toMatchObject({ ...naming('tls.ca_file'), sent: false });
  expect((await get(other.url(), tlsOf())).status).toBe(200);
});

it('never lends a connection that was not verified to a request that verifies', async () => {
  const { url } = await serve(stranger);
  const { get } = client();
  expect(brief(await get(url, tlsOf({ verify: false })))).toBe('hello');
  expect(brief(await get(url, tlsOf()))).toBe('tls');
});

it('refuses a certificate for another name', async () => {
  const { port } = await serve(leaf);
  expect(await client().get(`https://localhost:${port}/`, tlsOf())).toMatchObject(naming('another name'));
});

it.each(['TLSv1.2', 'TLSv1.3'])('names the key for a client certificate, and presents one (%s)', async (maxVersion) => {
  const { url } = await serve(leaf, { maxVersion, requestCert: true, ca: root.cert });
  const { get } = client();
  expect(await get(url, tlsOf())).toMatchObject(naming('set tls.cert_file'));
  expect(await get(url, tlsOf(pairOf(stranger)))).toMatchObject(naming('check tls.cert_file'));
  expect(brief(await get(url, tlsOf(pairOf(me))))).toBe('hello');
});

it('does the same where the server asks for the certificate by renegotiating', async () => {
  const secureOptions = constants.SSL_OP_NO_SESSION_RESUMPTION_ON_RENEGOTIATION;
  const { url } = await serve(leaf, { maxVersion: 'TLSv1.2', ca: root.cert, secureOptions }, ({ socket }, response) =>
    socket.renegotiate({ requestCert: true, rejectUnauthorized: false }, () =>
      socket.getPeerCertificate().raw ? response.end('hello') : socket.destroy(),
    ),
  );
  const { get } = client();
  expect(await get(url, tlsOf())).toMatchObject(naming('set tls.cert_file'));
  expect(brief(await get(url, tlsOf(pairOf(me))))).toBe('hello');
});

it('does not take a hang-up for a refusal where a client certificate is optional', async () => {
  let requests = 0;
  const { url } = await serve(leaf, { requestCert: true, rejectUnauthorized: false }, ({ socket }, response) =>
    ++requests === 2 ? response.end('hello') : socket.destroy(),
  );
  const { get } = client();
  expect([brief(await get(url, tlsOf())), brief(await get(url, tlsOf()))]).toEqual(['hello', 'reset']);
});

it.each([
  ['TLS 1.0', { minVersion: 'TLSv1', maxVersion: 'TLSv1', ciphers: 'DEFAULT@SECLEVEL=0' }],
  ['an old cipher', { maxVersion: 'TLSv1.2', ciphers: 'ECDHE-ECDSA-CAMELLIA128-SHA256' }],
])('speaks %s only under legacy', async (_, options) => {
  const { url } = await serve(leaf, options);
  const { get } = client();
  expect(await get(url, tlsOf())).toMatchObject(naming('tls.legacy'));
  expect(brief(await get(url, tlsOf({ legacy: true })))).toBe('hello');
});

it('throws where this process lacks a file, so that the run is blocked', async () => {
  const { url } = await serve(leaf);
  await expect(client().get(url, tlsOf({ ca_file: '/no/such.pem' }))).rejects.toThrow(UnusableError);
  expect(() => exitOf('http://127.0.0.1:1', { ca_file: '/no/such.pem' })).toThrow(/ca_file of the route pool/);
});

it("trusts a route's root for the proxy itself and for the TLS that it opens", async () => {
  const [proxy, site] = [await startProxy(undefined, { scheme: 'https' }), await serve(leaf)];
  const { get } = client({}, { ca: stranger.cert });
  expect(await get(site.url, { exit: exitOf(proxy.url()), ...tlsOf({ verify: false }) })).toMatchObject({
    kind: 'proxy_unreachable',
    message: expect.stringContaining("route's ca_file"),
  });
  const trusting = client().get;
  expect(await trusting(site.url, { exit: exitOf(proxy.url()) })).toMatchObject(naming("route's ca_file"));
  expect(brief(await trusting(site.url, { exit: exitOf(proxy.url(), { ca_file: root.cert_file }) }))).toBe('hello');
  const own = { ca_file: bundleOf(certificate().cert, root.cert) };
  expect(brief(await get(site.url, { exit: exitOf(proxy.url(), own) }))).toBe('hello');
});

describe('a missing intermediate', () => {
  const middle = issue({ by: root, ca: true });
  const der = ({ cert }) => new X509Certificate(cert).raw;
  const bundle = ({ cert_file }) =>
    execFileSync('openssl', ['crl2pkcs7', '-nocrl', '-certfile', cert_file, '-outform', 'DER']);

  async function siteBelow(issuer, encode = der, ip = '127.0.0.1') {
    const authority = await startOrigin(() => ({ body: encode(issuer) }), { ip });
    return { authority, ...(await serve(issue({ by: issuer, issuerAt: authority.url('/ca.crt') }))) };
  }

  it.each([
    ['DER', der],
    ['PEM', ({ cert }) => cert],
    ['PKCS #7', bundle],
  ])('is fetched once, as %s', async (_, encode) => {
    const { url, authority, wire } = await siteBelow(middle, encode);
    const { get } = client({ ...tlsOf(), headers: { authorization: 'secret' } });
    expect((await Promise.all([get(url), get(url)])).map(brief)).toEqual(['hello', 'hello']);
    expect(brief(await get(url, { fresh: true }))).toBe('hello');
    expect(authority.hits.map(({ headers }) => headers.authorization)).toEqual([undefined]);
    expect(wire().connections).toBe(5);
  });

  it('may itself lack its issuer', async () => {
    const upper = await startOrigin(() => ({ body: der(middle) }));
    const { url } = await siteBelow(issue({ by: middle, ca: true, issuerAt: upper.url() }));
    expect(brief(await client().get(url, tlsOf()))).toBe('hello');
  });

  it('gives no trust of its own', async () => {
    const rogue = issue({ ca: true });
    for (const issuer of [rogue, issue({ by: rogue, ca: true }), me]) {
      const { url } = await siteBelow(issuer);
      expect(brief(await client().get(url, tlsOf()))).toBe('tls');
    }
  });

  it('is fetched under the address guard', async () => {
    const { url, authority } = await siteBelow(middle, der, '127.0.0.2');
    const outcome = await client().get(url, { ...tlsOf(), allowPrivate: ['127.0.0.1/32'] });
    expect([outcome, authority.hits]).toMatchObject([naming('private address'), []]);
  });

  it("goes through the request's proxy, and its bytes are counted", async () => {
    const [{ url, authority }, proxy] = [await siteBelow(middle), await startProxy(undefined, { ip: '127.0.0.3' })];
    const { outcome, bytesSent } = await client().send(url, { ...tlsOf(), exit: exitOf(proxy.url()) });
    expect([brief(outcome), authority.hits.map(({ from }) => from)]).toEqual(['hello', ['127.0.0.3']]);
    expect(bytesSent).toBeGreaterThanOrEqual(proxy.wire().bytesIn);
  });
});
