import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { listen, startOrigin, startResolver } from '@steadfetch/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { Names } from '../src/dns/names.ts';
import { candidatesFor, parseSearchList } from '../src/dns/system-files.ts';
import { brief, client } from './client.ts';

const HERE = { addresses: ['127.0.0.1'] };

/** A client whose look-ups go only to name servers of the test's own, with files of its own. */
async function setUp(zoneOf, { hosts = '', resolvConf = '', before = [] } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-names-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const file = (name, text) => {
    fs.writeFileSync(path.join(folder, name), text);
    return path.join(folder, name);
  };
  const resolvers = await Promise.all([...before, zoneOf].map(startResolver));
  for (const { close } of resolvers) onTestFinished(close);
  const servers = resolvers.map(({ address }) => address).join();
  const made = client({}, { dns: { servers, hostsFile: file('hosts', hosts), resolvConf: file('conf', resolvConf) } });
  const { names } = made.transport;
  const addressesOf = async (name) => (await names.resolve(name)).addresses?.map(({ address }) => address);
  return { ...made, names, addressesOf, asked: resolvers.at(-1).asked, resolvers };
}

it('has hundreds of look-ups under way at once', async () => {
  let release = () => {};
  const allAsked = new Promise((resolve) => (release = () => resolve(HERE)));
  const { names, asked } = await setUp(() => {
    if (new Set(asked).size === 300) release();
    return allAsked;
  });
  const lookups = await Promise.all(Array.from({ length: 300 }, (_, n) => names.resolve(`h${n}.test`)));
  expect(new Set(lookups.map(({ type }) => type))).toEqual(new Set(['found']));
});

it('merges look-ups of one name, and keeps the answer for its TTL', async () => {
  let address = '127.0.0.1';
  const { addressesOf, asked } = await setUp((name) => ({
    addresses: [address],
    ttl: name === 'short.test' ? 0 : 300,
  }));
  await Promise.all(['long.test', 'LONG.test', 'short.test'].map(addressesOf));
  expect(asked.toSorted()).toEqual(['long.test', 'short.test']);
  address = '127.0.0.2';
  await expect.poll(() => addressesOf('short.test'), { timeout: 30_000 }).toEqual(['127.0.0.2']);
  expect(await addressesOf('long.test')).toEqual(['127.0.0.1']);
});

it('reads the hosts file before it asks, and applies the search list', async () => {
  const zones = { 'web.shop.svc.cluster.local': HERE, 'db.ns.svc.cluster.local': HERE, 'example.test': HERE };
  const { addressesOf, asked } = await setUp((name) => zones[name] ?? {}, {
    hosts: '::1 both\n127.0.0.9 Listed both # other\n',
    resolvConf: 'search ns.svc.cluster.local svc.cluster.local\noptions ndots:5\n',
  });
  const listed = await Promise.all(['listed.', 'both', 'app.localhost'].map(addressesOf));
  expect([listed, asked]).toEqual([[['127.0.0.9'], ['127.0.0.9', '::1'], ['127.0.0.1', '::1']], []]);
  for (const name of ['db', 'web.shop', 'example.test']) expect(await addressesOf(name)).toEqual(['127.0.0.1']);
  for (const name of ['other', 'db.']) expect(await addressesOf(name)).toBeUndefined();
});

it.each([
  ['search a b', 'x', ['x.a', 'x.b', 'x']],
  ['search a\ndomain b.', 'x.y', ['x.y', 'x.y.b']],
  ['search a\noptions edns0 ndots:0', 'x', ['x', 'x.a']],
  ['search .\n# search a', 'x', ['x']],
])('under "%s", tries %s as %j', (text, name, candidates) => {
  expect(candidatesFor(name, parseSearchList(text, {}))).toEqual(candidates);
});

it.each([
  ['no such name', {}, 'dns'],
  ['a name with no address', { addresses: [] }, 'dns'],
  ['SERVFAIL', { fault: 'servfail' }, 'resolver'],
  ['a refusal', { fault: 'refused' }, 'resolver'],
  ['silence', { fault: 'silence' }, 'resolver'],
])('takes %s for what it is', async (_, zone, kind) => {
  const { get } = await setUp(() => zone);
  const timeouts = zone.fault === 'silence' ? { connect_seconds: 0.1 } : {};
  expect(await get('http://site.test/', { timeouts })).toMatchObject({ kind, sent: false });
});

it.each(['silence', 'servfail'])('does not lose the A record to %s for AAAA, or to a first server', async (fault) => {
  const { addressesOf, resolvers } = await setUp((_, family) => (family === 4 ? HERE : { fault }), {
    before: [() => ({ fault })],
  });
  expect([await addressesOf('a.test'), await addressesOf('b.test')]).toEqual([['127.0.0.1'], ['127.0.0.1']]);
  expect(resolvers[0].asked).not.toContain('b.test');
});

it('finds a host that has only IPv6', async () => {
  expect(await (await setUp(() => ({ addresses: ['::1'] }))).addressesOf('six.test')).toEqual(['::1']);
});

it('dials the next address where one is dead, and only those that the guard allows', async () => {
  const site = await startOrigin(undefined, { ip: '127.0.0.3' });
  const { get, addressesOf } = await setUp(() => ({ addresses: ['127.0.0.2', '::1', '127.0.0.3'] }));
  const url = `http://many.test:${site.port}/`;
  expect((await get(url)).status).toBe(200);
  expect((await addressesOf('many.test'))[0]).toBe('127.0.0.3');
  expect(brief(await get(url, { allowPrivate: ['127.0.0.2/32'] }))).toBe('refused');
  expect(brief(await get(url, { allowPrivate: false }))).toBe('blocked_address');
  expect(site.hits).toHaveLength(1);
});

/** A port whose backlog is full, so that it ignores new connections until `wake` is called. It then answers "late". */
async function silentListener(host, port = 0) {
  const asleep = new Int32Array(new SharedArrayBuffer(4));
  const source = `const { parentPort, workerData: { asleep, ...where } } = require('node:worker_threads');
    const server = require('node:http').createServer((_, response) => response.end('late'));
    server.listen(where, () => (parentPort.postMessage(server.address().port), Atomics.wait(asleep, 0, 0)));`;
  const thread = new Worker(source, { eval: true, workerData: { asleep, host, port, backlog: 1 } });
  const [bound] = await once(thread, 'message');
  const fillers = [0, 1].map(() => net.connect(bound, host).on('error', () => {}));
  onTestFinished(async () => {
    for (const filler of fillers) filler.destroy();
    await thread.terminate();
  });
  await Promise.any(fillers.map((filler) => once(filler, 'connect')));
  return { port: bound, wake: () => Atomics.store(asleep, 0, 1) && Atomics.notify(asleep, 0) };
}

it('dials the next address where one is silent', async () => {
  const site = await startOrigin(undefined, { ip: '127.0.0.3' });
  await silentListener('127.0.0.2', site.port);
  const { get } = await setUp(() => ({ addresses: ['127.0.0.2', '127.0.0.3'] }));
  expect((await get(`http://many.test:${site.port}/`)).status).toBe(200);
});

it('goes on waiting for a slow address after the next has failed', async () => {
  const { port, wake } = await silentListener('127.0.0.2');
  const { get } = await setUp(() => ({ addresses: ['127.0.0.2', '127.0.0.3'] }));
  const wakeOnFailure = ({ socket }) => socket.once('error', wake);
  subscribe('net.client.socket', wakeOnFailure);
  onTestFinished(() => unsubscribe('net.client.socket', wakeOnFailure));
  expect(brief(await get(`http://many.test:${port}/`))).toBe('late');
});

it('probes the name servers past every cache', async () => {
  let zone = HERE;
  const { names } = await setUp(() => zone);
  await names.resolve('a.test');
  expect([names.recent, await names.anyResolves(['a.test'])]).toEqual([['a.test'], true]);
  zone = { fault: 'servfail' };
  expect(await names.anyResolves(['a.test'])).toBe(false);
});

it.each(['dns.example', '127.0.0.1:0', ','])('refuses "%s" as STEADFETCH_DNS', (servers) => {
  expect(() => new Names({ servers })).toThrow(/STEADFETCH_DNS.*IP addresses/);
});

it('does not count a blocked event loop against the host', async () => {
  const block = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1200);
  const site = await listen(
    net.createServer((socket) =>
      socket.once('data', () => {
        block();
        setTimeout(() => socket.end('HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok'), 20);
      }),
    ),
  );
  expect(brief(await client().get(`http://${site.host}/`, { timeouts: { read_seconds: 1 } }))).toBe('ok');
});
