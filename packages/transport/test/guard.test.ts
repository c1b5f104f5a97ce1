import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { refusedAddress } from '../src/index.ts';
import { client, exitOf } from './client.ts';

const refused = (host, allow = false) => refusedAddress(new URL(`http://${host}/`), allow);

it.each(
  `127.0.0.1 0x7f.1 2130706433 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255
  [::] [::1] [::ffff:10.0.0.1] [::10.0.0.1] [64:ff9b::10.0.0.1] [2002:a00:1::] [fd00::1] [fe80::1] [fec0::1]`.split(
    /\s+/,
  ),
)('refuses %s, and says how to allow it', (host) => {
  expect(refused(host)).toMatch(/allow_private.*--allow-private/);
  expect(refused(host, true)).toBeNull();
});

it.each(['11.0.0.1', '172.32.0.1', '[2a00::1]', '[::ffff:11.0.0.1]', '[64:ff9b::11.0.0.1]', 'example.com'])(
  'lets %s pass',
  (host) => expect(refused(host)).toBeNull(),
);

it('allows the listed ranges alone', () => {
  const allow = ['10.1.0.0/16', 'fd00::/8', '192.168.0.7'];
  const hosts = ['10.1.9.9', '[::ffff:10.1.9.9]', '[fd00::5]', '192.168.0.7', '10.2.0.1', '192.168.0.8', '[::1]'];
  expect(hosts.filter((host) => refused(host, allow))).toEqual(hosts.slice(4));
});

it('judges a name by its address, even with a connection to it open', async () => {
  const site = await startOrigin();
  const url = `http://localhost:${site.port}/`;
  const { get } = client();
  expect((await get(url, { allowPrivate: ['127.0.0.1/32'] })).status).toBe(200);
  for (const allowPrivate of [false, ['10.0.0.0/8']]) {
    expect(await get(url, { allowPrivate })).toMatchObject({ kind: 'blocked_address', sent: false });
  }
  expect(site.hits).toHaveLength(1);
});

it("exempts a proxy's own address, leaves names to it, and still guards literals", async () => {
  const [site, proxy] = [await startOrigin(), await startProxy()];
  const { get } = client({ exit: exitOf(proxy.url()), allowPrivate: false });
  expect((await get(site.url())).kind).toBe('blocked_address');
  expect((await get(`http://localhost:${site.port}/`)).status).toBe(200);
  expect(proxy.asks.map((ask) => ask.target)).toEqual([`localhost:${site.port}`]);
});
