import net from 'node:net';
import tls from 'node:tls';
import {
  certificate,
  freshServices,
  listen,
  startOrigin,
  startPostgres,
  startRedis,
  startSentinel,
} from '@steadfetch/testkit';
import { expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../src/index.ts';
import { eventually, folder, latch, quick } from './harness.ts';

function stopping(server) {
  onTestFinished(() => server.stop());
  return server;
}

async function open(env) {
  const steadfetch = await connect({ env, log: { debug() {}, info() {}, warn() {}, error() {} } });
  onTestFinished(() => steadfetch.close(0));
  return steadfetch;
}

it('names the host in the TLS handshake of every connection to Redis', async () => {
  const { env, redis } = await freshServices();
  const names = [];
  const front = tls.createServer(certificate(), (socket) => {
    names.push(socket.servername);
    const back = net.connect(redis.port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => {}).on('close', () => back.destroy());
    socket.pipe(back).pipe(socket);
  });
  const REDIS_URL = `rediss://localhost:${(await listen(front)).port}/3?family=4`;
  await expect(open({ ...env, REDIS_URL })).rejects.toThrow(/self.signed.*ssl_ca_certs=FILE/);

  const steadfetch = await open({
    ...env,
    REDIS_URL: `${REDIS_URL}&ssl_ca_certs=${folder()('ca', certificate().cert)}`,
  });
  const run = await steadfetch.fetch((await startOrigin()).urls(2), { policy: quick() });
  expect(await run.status()).toMatchObject({ ok: 2 });
  // The gate, its subscription, the queues and their consumers each have a connection.
  expect(names.length).toBeGreaterThan(3);
  expect(new Set(names)).toEqual(new Set(['localhost']));
  expect(await redis.command('info', 'keyspace')).toMatch(/^# Keyspace\s+db3:\S+\s*$/);
});

it('finishes a run across a failover of Redis Sentinel, where the primary hangs', async () => {
  const { env } = await freshServices();
  const settings = { requirepass: 'p@ss', masterauth: 'p@ss', 'repl-diskless-sync-delay': '0' };
  const primary = stopping(await startRedis(settings));
  const replica = stopping(await startRedis(settings));
  await replica.command('replicaof', '127.0.0.1', primary.port);
  await eventually(() => replica.command('info', 'replication')).toContain('master_link_status:up');
  const sentinel = stopping(
    await startSentinel('watch', [
      `sentinel monitor pages 127.0.0.1 ${primary.port} 1`,
      'sentinel auth-pass pages p@ss',
      'sentinel down-after-milliseconds pages 2000',
      'sentinel failover-timeout pages 5000',
    ]),
  );
  await eventually(async () => `${await sentinel.command('sentinel', 'replicas', 'pages')}`).toContain(
    'link-status,ok',
  );

  // The first sentinel of the list is down.
  const dead = await listen(net.createServer((socket) => socket.destroy()));
  const urlOf = (name, password) =>
    `redis+sentinel://:p%40ss@${dead.host},127.0.0.1:${sentinel.port}/${name}/2?sentinel_password=${password}`;
  await expect(open({ ...env, REDIS_URL: urlOf('other', 'watch') })).rejects.toThrow(/primary's name/);
  await expect(open({ ...env, REDIS_URL: urlOf('pages', 'hush') })).rejects.toThrow(/Check sentinel_password/);

  const steadfetch = await open({ ...env, REDIS_URL: urlOf('pages', 'watch') });
  const frozen = latch();
  const site = await startOrigin(() => (site.hits.length > 10 ? frozen.opened : 200));
  await steadfetch.work();
  const run = await steadfetch.enqueue(site.urls(40), { policy: quick() });
  await eventually(() => site.hits.length).toBeGreaterThan(10);
  primary.freeze();
  frozen.open();

  expect(await run.wait()).toMatchObject({ state: 'done', ok: 40 });
  expect(site.peak).toBeLessThanOrEqual(4);
  expect(await replica.command('info')).toMatch(/role:master[\s\S]*# Keyspace\s+db2:/);
});

it('connects to Postgres under each sslmode, and names the fix where it cannot', async () => {
  const warned = vi.spyOn(process, 'emitWarning');
  onTestFinished(() => warned.mockRestore());
  const { env } = await freshServices();
  // The certificate is for 127.0.0.2 and localhost, so 127.0.0.1 is a wrong name.
  const identity = certificate('127.0.0.2');
  const { port, username } = new URL(stopping(await startPostgres({ fsync: 'off' }, identity)).url);
  const file = folder();
  const [root, stranger] = [file('root.pem', identity.cert), file('other.pem', certificate().cert)];
  const secure = (query, host = 'localhost') => `postgres://${username}@${host}:${port}/postgres?${query}`;

  const cases = [
    [secure(`sslmode=verify-full&sslrootcert=${root}`), /^connected$/],
    [secure(`sslmode=require&sslrootcert=${root}`), /^connected$/],
    [secure(`sslrootcert=${root}`), /^connected$/],
    [secure(`sslmode=verify-ca&sslrootcert=${root}`, '127.0.0.1'), /^connected$/],
    [secure('sslmode=no-verify'), /^connected$/],
    [secure(''), /^connected$/],
    [secure('sslmode=prefer'), /^connected$/],
    [secure('sslmode=allow'), /^connected$/],
    [secure('sslmode=require&uselibpqcompat=true'), /^connected$/],
    [`${env.DATABASE_URL}?sslmode=prefer`, /^connected$/],
    [`${env.DATABASE_URL}?sslmode=disable`, /^connected$/],
    [`${env.DATABASE_URL}?sslmode=require`, /does not support SSL.*sslmode=disable/],
    [secure('sslmode=disable'), /requires TLS: add sslmode=verify-full/],
    [secure('sslmode=require'), /self.signed.*sslrootcert=FILE.*no-verify/],
    [secure(`sslmode=verify-ca&sslrootcert=${stranger}`), /sslrootcert=FILE/],
    [secure(`sslmode=verify-full&sslrootcert=${root}`, '127.0.0.1'), /host name of the server's certificate/],
    [secure(`sslrootcert=${file('missing.pem')}`), /sslrootcert of DATABASE_URL cannot be read/],
    [secure(`sslrootcert=${file('text.pem', 'text')}`), /not in PEM form/],
    [secure('sslmode=verify'), /write one of disable, /],
  ];
  for (const [DATABASE_URL, expected] of cases) {
    const said = await open({ ...env, DATABASE_URL }).then(
      (steadfetch) => steadfetch.close(0).then(() => 'connected'),
      (error) => error.message,
    );
    expect.soft(said, String(DATABASE_URL)).toMatch(expected);
  }
  expect(warned).not.toHaveBeenCalled();
});
