import { execFileSync } from 'node:child_process';
import pg from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { freshServices, startPostgres, startRedis } from '../../testkit/src/services.ts';

async function query(url, text) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return client
    .query(text)
    .then(({ rows }) => rows)
    .finally(() => client.end());
}

test('fresh services share nothing', async () => {
  const [a, b] = await Promise.all([freshServices(), freshServices()]);
  await a.sql('create table t (n int)');
  await a.redis.command('set', 'k', 'v');
  expect(await a.sql('select to_regclass($1)::text as name', ['t'])).toEqual([{ name: 't' }]);
  expect(await b.sql('select to_regclass($1)::text as name', ['t'])).toEqual([{ name: null }]);
  expect(await b.redis.command('get', 'k')).toBeNull();
});

test('a killed Redis refuses, and comes back empty on its port', async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  await redis.command('set', 'k', 'v');
  await redis.kill();
  await expect(redis.command('ping')).rejects.toThrow();
  await redis.start();
  expect(await redis.command('dbsize')).toBe(0);
});

test('Postgres keeps its rows over a crash, and open sessions get no answer while it is frozen', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  await query(postgres.url, 'create table t as select 7 as n');
  await postgres.crash();
  await expect(query(postgres.url, 'select 1')).rejects.toThrow(/ECONNREFUSED/);
  await postgres.start();

  const client = new pg.Client(postgres.url);
  await client.connect();
  const [{ pid }] = (await client.query('select pg_backend_pid() as pid')).rows;
  postgres.freeze();
  const answer = client.query('select n from t');
  await expect.poll(() => execFileSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' })).toMatch(/^\s*T/);
  postgres.thaw();
  expect((await answer).rows).toEqual([{ n: 7 }]);
  await client.end();
});
