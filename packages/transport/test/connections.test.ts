import net from 'node:net';
import { listen, startOrigin } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { Connection } from '../src/connections/connection.ts';
import { ConnectionPool } from '../src/connections/pool.ts';
import { dialFailure } from '../src/faults.ts';
import { client } from './client.ts';

it.each([false, true])('reuses a connection, and counts its bytes at the socket (TLS: %s)', async (tls) => {
  const site = await startOrigin(undefined, { tls });
  const { send } = client();
  const [first, second] = [await send(site.url()), await send(site.url())];
  expect(site.wire()).toEqual({
    connections: 1,
    open: 1,
    bytesIn: first.bytesSent + second.bytesSent,
    bytesOut: first.bytesReceived + second.bytesReceived,
  });
  expect(first.bytesReceived - second.bytesReceived > 500).toBe(tls);
});

it('counts the bytes of a handshake that fails', async () => {
  const site = await startOrigin(undefined, { tls: true, ip: '127.0.0.2' });
  const { bytesSent, bytesReceived } = await client().send(site.url());
  expect(Math.min(bytesSent, bytesReceived)).toBeGreaterThan(200);
});

it('opens a new connection in place of the old for a fresh or an unrepeatable request', async () => {
  const site = await startOrigin();
  const { get } = client();
  for (const options of [{}, { fresh: true }, { method: 'POST', repeatable: false }, {}])
    await get(site.url(), options);
  await expect.poll(site.wire).toMatchObject({ connections: 3, open: 1 });
});

it('sends again at once only when a reused connection closes before any byte', async () => {
  const site = await startOrigin(({ path, nth }) => (path === '/' || (path === '/stale' && nth > 1) ? 200 : 'close'));
  const { get } = client();
  await get(site.url());
  expect((await get(site.url('/stale'))).status).toBe(200);
  expect(await get(site.url('/order'), { method: 'POST', repeatable: false })).toMatchObject({
    kind: 'reset',
    sent: true,
  });
  await get(site.url());
  expect((await get(site.url('/broken'))).kind).toBe('reset');
  expect(['/stale', '/order', '/broken'].map((path) => site.hitsOf(path).length)).toEqual([2, 1, 2]);
});

it('gets over a server that has closed its idle connections', async () => {
  const site = await startOrigin();
  const { get } = client();
  for (let round = 0; round < 20; round++) {
    expect((await get(site.url())).status).toBe(200);
    site.hangUp();
  }
});

it('gives a session connections of its own, until it ends', async () => {
  const { get, transport } = client();
  const site = await startOrigin(({ path }) => void (path === '/last' && transport.endSession('b')));
  for (const sessionId of ['a', 'b', undefined, 'a']) await get(site.url(), { sessionId });
  expect(site.wire().connections).toBe(3);
  transport.endSession('a');
  await get(site.url('/last'), { sessionId: 'b' });
  await expect.poll(() => site.wire().open).toBe(1);
  await transport.close();
  await expect.poll(() => site.wire().open).toBe(0);
});

it('keeps a bounded number of idle connections, and closes the oldest', () => {
  const pool = new ConnectionPool();
  const connections = Array.from({ length: 1030 }, (_, index) => new Connection(`host ${index}`));
  for (const connection of connections) {
    connection.layer(new net.Socket());
    pool.put(connection);
  }
  expect(connections.findIndex((connection) => connection.open)).toBe(6);
  expect([pool.take('host 5'), pool.take('host 6')]).toEqual([undefined, connections[6]]);
});

it.each(['http', 'https'])('rejects with the reason of an abort, and hangs up (%s)', async (scheme) => {
  const controller = new AbortController();
  const reason = new Error('enough');
  const mute = await listen(net.createServer((socket) => socket.on('data', () => controller.abort(reason))));
  const { send } = client({ signal: controller.signal });
  await expect(send(`${scheme}://${mute.host}/`)).rejects.toBe(reason);
  await expect(send(`${scheme}://${mute.host}/`)).rejects.toBe(reason);
  await expect.poll(mute.wire).toMatchObject({ connections: 1, open: 0 });
});

it("ends a request in flight as the process's own failure when it closes", async () => {
  const { get, transport } = client();
  const site = await startOrigin(() => transport.close().then(() => 'silence'));
  expect(await get(site.url())).toMatchObject({ kind: 'local', sent: true });
});

it.each([
  ['EMFILE', '127.0.0.1', 'local'],
  ['EADDRNOTAVAIL', '127.0.0.1', 'local'],
  ['EADDRNOTAVAIL', '::1', 'unreachable'],
  ['EHOSTUNREACH', '127.0.0.1', 'unreachable'],
])('takes %s at %s for %s', (code, address, kind) => {
  const error = Object.assign(new Error(code), { code, address });
  expect(dialFailure(error, 'connect', 'site').kind).toBe(kind);
});
