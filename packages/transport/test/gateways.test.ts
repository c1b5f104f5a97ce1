import net from 'node:net';
import { listen, startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { client, exitOf } from './client.ts';

it.each([
  ['402 Residential Failed (bad_endpoint)', 'x-brd-err-code: policy_20140', 'proxy_refused'],
  ['402 Payment Required', 'x-luminati-error: Residential Failed (bad_endpoint)', 'proxy_refused'],
  ['402 Payment Required', 'Proxy-Status: brd; error=http_request_denied; details="policy_20130: no"', 'proxy_refused'],
  ['402 Payment Required', 'x-brd-error: no funds', 'proxy_auth'],
  ['403 Forbidden', 'x-brd-err-code: policy_20050', 'proxy_refused'],
  ['403 Forbidden', 'X-Error-Description: Access denied: restricted target', 'proxy_refused'],
  ['400 Bad Request', 'x-brd-err-code: client_10060', 'proxy_auth'],
  ['429 Too Many Requests', 'x-brd-err-code: client_10110', 'route_limited'],
  ['429 Too Many Requests', 'x-brd-err-code: policy_20220', 'host_limited'],
  ['429 Too Many Requests', 'x-brd-err-code: policy-20221', 'host_limited'],
  [
    '400 Bad Request',
    'Proxy-Status: brd; error=destination_ip_unroutable; details="client-10060: no, sorry"',
    'proxy_auth',
  ],
  ['502 Bad Gateway', 'x-brd-err-code: target-40001', 'proxy_no_target'],
  ['502 Bad Gateway', 'x-brd-err-code: client_10100', 'proxy_auth'],
  ['502 Bad Gateway', 'x-brd-err-code: policy_20070', 'proxy_refused'],
  ['502 Bad Gateway', 'x-brd-err-code: target_40001', 'proxy_no_target'],
])("reads a gateway's %s with %s as %s, in a tunnel and in a forwarded request", async (status, line, kind) => {
  const reply = `HTTP/1.1 ${status}\r\n${line}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n`;
  const gateway = await listen(net.createServer((socket) => socket.once('data', () => socket.end(reply))));
  const { get } = client({ exit: exitOf(`http://${gateway.host}`) });
  for (const scheme of ['https', 'http'])
    expect(await get(`${scheme}://shop.invalid/`)).toMatchObject({ kind, sent: false });
});

it.each(['http://u-{session:8}:p-{session:20}@HOST', 'HOST:u-{session:8}:p-{session:20}'])(
  'gives %s ids of those lengths, the same within a session',
  async (form) => {
    const [proxy, site] = [await startProxy(), await startOrigin()];
    const { get } = client({ exit: exitOf(form.replace('HOST', proxy.host)), fresh: true });
    for (const sessionId of ['one', 'one', 'two']) await get(site.url('/'), { sessionId });
    const logins = proxy.asks.map(({ user, password }) => `${user}:${password}`);
    expect(logins[0]).toMatch(/^u-[\da-f]{8}:p-[\da-f]{20}$/);
    expect(logins.map((login) => login === logins[0])).toEqual([true, true, false]);
  },
);

it('refuses a length that it cannot give', () => {
  expect(() => exitOf('http://u-{session:0}:p@gate.invalid:1')).toThrow(/from 1 to 64/);
});
