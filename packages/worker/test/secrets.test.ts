import { startOrigin, startProxy } from '@steadfetch/testkit';
import { expect, it } from 'vitest';
import { collect, quick, start } from '../../sdk/test/harness.ts';
import { endings, variable } from '../../sdk/test/outcomes.ts';

it('shows no credential in a log, a record, a job or the database, even where the site echoes it', async () => {
  const proxy = await startProxy();
  const refusing = await startProxy(() => 'bad_credentials');
  const { steadfetch, logs, sql, redis } = await start({
    GOOD: proxy.url('me:hush-proxy'),
    BAD: refusing.url('me:hush-refused'),
    TOKEN: 'hush-token',
    KEY: 'hush-key',
  });
  const echo = ({ path, headers }) => ({
    status: path === '/login' ? 200 : 403,
    headers: { 'set-cookie': 'sid=hush-cookie', 'x-seen': `${path} ${headers['x-tenant']}` },
    body: path === '/login' ? 'welcome' : JSON.stringify({ path, headers }),
  });
  const [site, api] = [await startOrigin(echo), await startOrigin(echo)];
  const routes = {
    pool: { proxies: [variable('BAD'), variable('GOOD')] },
    scraper: { api: { endpoint: api.url('/v1'), params: { account: variable('KEY') } } },
  };
  const headers = { Authorization: `Bearer ${variable('TOKEN')}`, 'X-Tenant': variable('TOKEN') };
  const records = [
    { url: site.url('/login'), session: 's' },
    { url: site.url('/account'), session: 's' },
    { url: site.url('/paid'), route: 'scraper' },
    { url: site.url('/own'), headers: { Authorization: 'Bearer typed-in-record' } },
    site.url('/basic').replace('//', '//me:typed-in-url@'),
  ];
  await steadfetch.work();
  const policy = quick({ route: 'pool', headers, breaker: { failures: 100 } }, { routes });
  const run = await steadfetch.enqueue(records, { policy });
  expect(await run.wait()).toMatchObject({ state: 'done', ok: 1, failed: 4 });
  expect(site.hitsOf('/account')[0].headers).toMatchObject({
    authorization: 'Bearer hush-token',
    cookie: 'sid=hush-cookie',
  });

  const stored: unknown[] = [];
  for (const key of (await redis.command('keys', '*')) as string[])
    stored.push(key, await redis.command('hgetall', key).catch(() => redis.command('get', key).catch(() => null)));
  const evidence = await collect(run.evidence());
  const shown = [logs, stored, evidence, await collect(run.results()), await run.status(), await run.report()];
  expect(JSON.stringify([shown, await steadfetch.showPolicy({ run: run.id })])).not.toMatch(/hush-|typed-in-/);
  expect(evidence.filter(({ body_excerpt }) => body_excerpt?.includes('[redacted]'))).toHaveLength(4);

  const tables = await sql(`select tablename from pg_tables where schemaname = 'steadfetch'`);
  const rows = await sql(
    tables.map(({ tablename }) => `select t::text from steadfetch.${tablename} t`).join(' union all '),
  );
  expect(JSON.stringify(rows)).not.toContain('hush-');
});

it("blocks on a header's variable that is not set, and takes one that ends in a newline", async () => {
  const { steadfetch, another } = await start();
  const site = await startOrigin();
  const policy = quick({ headers: { Authorization: `Bearer ${variable('TOKEN')}` } });
  const run = await steadfetch.fetch(site.urls(2), { run: 'r', policy });
  expect(await run.status()).toMatchObject({ pending: 2, blocked_reason: expect.stringContaining('TOKEN') });

  await (await another({ TOKEN: 'mounted\n' })).fetch(null, { run: 'r' });
  expect(await endings(run)).toEqual(['ok', 'ok']);
  expect(site.hits[0].headers.authorization).toBe('Bearer mounted');
});
