import { freshServices, startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { connect, NotFoundError } from '../../sdk/src/index.ts';
import { collect, quick, start } from '../../sdk/test/harness.ts';

test('prune removes finished runs whole, and spares what is unfinished or still referred to', async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin(({ headers }) =>
    headers['if-none-match'] ? { status: 304, body: '' } : { headers: { etag: '"1"' }, body: 'kept' },
  );
  await steadfetch.applyPolicy(quick());
  await steadfetch.fetch(site.urls(3), { run: 'base' });
  await steadfetch.fetch([{ url: site.url('/a'), session: 's' }], { run: 'old' });
  await (await steadfetch.enqueue(site.urls(2100), { run: 'dropped' })).cancel();
  await steadfetch.enqueue(site.urls(3), { run: 'later', since: 'base' });
  const prune = (options) => steadfetch.prune({ olderThanSeconds: 0, ...options });

  expect(await prune({ olderThanSeconds: 3600 })).toEqual({ runs: [], urls: 0 });
  expect(await prune({ dryRun: true })).toEqual({ runs: ['old', 'dropped'], urls: 2101 });
  expect(await prune()).toEqual({ runs: ['old', 'dropped'], urls: 2101 });
  await expect(steadfetch.run('old')).rejects.toThrow(NotFoundError);

  const later = await steadfetch.fetch(null, { run: 'later' });
  await sql(`update steadfetch.runs set closed_at = now() - interval '2 days' where name = 'base'`);
  expect(await prune({ olderThanSeconds: 86_400 })).toEqual({ runs: ['base'], urls: 3 });
  expect(await collect(later.results())).toMatchObject(Array(3).fill({ http_status: 304, body: 'kept' }));

  await prune();
  const tables = await sql(
    `select table_name from information_schema.columns where table_schema = 'steadfetch' and column_name in ('run', 'run_id', 'lane', 'digest')
     and table_name <> 'conversion'`,
  );
  const counts = tables.map(({ table_name }) => `select '${table_name}' as name from steadfetch.${table_name}`);
  expect(await sql(counts.join(' union '))).toEqual([]);
  expect(await (await steadfetch.fetch(site.urls(3), { run: 'base' })).status()).toMatchObject({ ok: 3, requests: 3 });
});

test('prune removes what a killed fetch left in Redis, and its run can still be continued', async () => {
  const { steadfetch, sql, redis } = await start();
  const site = await startOrigin();
  await steadfetch.enqueue(site.urls(3), { run: 'r', policy: quick() });
  await sql("select steadfetch.move_to_queue(1, 'steadfetch-run-1')");
  await sql("call steadfetch.refill('steadfetch-run-1')");
  for (const queue of ['steadfetch-run-1', 'steadfetch-run-1-upkeep', 'steadfetch-run-77']) {
    await redis.command('hset', `bull:${queue}:meta`, 'version', '1');
    await redis.command('lpush', `bull:${queue}:active`, 't1');
    await redis.command('hset', `bull:${queue}:t1`, 'data', '{}');
  }
  await steadfetch.prune({ olderThanSeconds: 3600 });
  expect(await redis.command('keys', '*steadfetch-run-*')).toEqual([]);
  expect(await (await steadfetch.fetch(null, { run: 'r' })).status()).toMatchObject({ state: 'done', ok: 3 });
});

test('clients that start at once migrate once, and a database from a newer release is left untouched', async () => {
  const { env, sql } = await freshServices();
  const clients = await Promise.all(Array.from({ length: 6 }, () => connect({ env })));
  await Promise.all(clients.map((client) => client.close()));
  await sql('insert into steadfetch.migrations (version) values (9999)');
  const before = await sql('select * from steadfetch.migrations order by version');
  await expect(connect({ env })).rejects.toThrow(/newer steadfetch.*Upgrade/);
  expect(await sql('select * from steadfetch.migrations order by version')).toEqual(before);
});
