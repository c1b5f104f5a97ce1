// A fault of Postgres, of Redis or of our own code is never a URL's.
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, moved, times } from '../../sdk/test/outcomes.ts';

const refuse = (table, event, code = 'P0001') => `
  create or replace function refuse() returns trigger language plpgsql as $$ begin raise 'closed' using errcode = '${code}'; end $$;
  create trigger refuse before ${event} on steadfetch.${table} for each row execute function refuse()`;

test('while a service refuses writes the run waits, status names the service, and the outage is logged once', async () => {
  const { steadfetch, sql, redis, logs } = await start();
  const site = await startOrigin();
  await steadfetch.work();
  const faults = [
    ['Postgres', refuse('bodies', 'insert'), 'drop trigger refuse on steadfetch.bodies'],
    ['Postgres', refuse('responses', 'insert', '53100'), 'drop trigger refuse on steadfetch.responses'],
    [
      'Postgres',
      'alter table steadfetch.urls add constraint no check (attempts = 0) not valid',
      'alter table steadfetch.urls drop constraint no',
    ],
    ['Redis', 'min-replicas-to-write 1', 'min-replicas-to-write 0'],
  ];
  for (const [i, [service, begin, end]] of faults.entries()) {
    const apply = (change) =>
      service === 'Redis' ? redis.command('config', 'set', ...change.split(' ')) : sql(change);
    logs.length = 0;
    await apply(begin);
    const run = await steadfetch.enqueue(site.urls(10, `/${i}/`), { policy: quick() });
    // Until the worker's next heartbeat, status may still name the outage before this one.
    const messages = () => logs.map(({ message }) => message);
    await eventually(messages).toContain(`${service} is unavailable; waiting for it`);
    await eventually(() => run.status()).toMatchObject({
      state: 'running',
      failed: 0,
      outage: { service },
      waiting: [],
    });
    await apply(end);

    expect(await run.wait()).toMatchObject({ ok: 10, requests: 10, outage: null });
    await eventually(messages).toContain(`${service} is back`);
    expect(logs.filter(({ level }) => level === 'error')).toEqual([]);
    expect(logs.filter(({ message }) => message === `${service} is back`)).toHaveLength(1);
  }
  expect(site.hits).toHaveLength(40);
});

test('a page that Postgres alone refuses, or cannot store in time, fails with not_stored', async () => {
  const { steadfetch, sql } = await start();
  await sql(`create function fault() returns trigger language plpgsql as $$ begin
      if new.text like '%/refused%' then raise 'not this one'; end if;
      if new.text like '%/slow%' then raise 'canceling statement due to statement timeout' using errcode = '57014'; end if;
      return new; end $$;
    create trigger fault before insert on steadfetch.bodies for each row execute function fault()`);
  const site = await startOrigin();
  const run = await steadfetch.fetch([site.url('/refused'), site.url('/slow'), ...site.urls(38)], { policy: quick() });

  expect(await endings(run)).toEqual(['not_stored', 'not_stored', ...times(38, 'ok')]);
  expect(await attemptsOf(run)).toEqual(times(40, 1));
  expect((await collect(run.results()))[0].error).toContain('not this one');
  expect(site.hits).toHaveLength(40);
});

test('an exception in the worker blocks the run and says so, and no URL fails', async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin();
  const run = await steadfetch.enqueue(site.urls(3), { policy: quick() });
  await sql(`update steadfetch.urls set checkpoint = '{"hop": {"url": "no URL", "count": 1}}'`);
  await steadfetch.fetch(null, { run: run.id });
  expect(await run.status()).toMatchObject({
    state: 'blocked',
    pending: 3,
    blocked_reason: expect.stringMatching(/error of its own.*Invalid URL/),
  });

  await sql('update steadfetch.urls set checkpoint = null');
  await steadfetch.fetch(null, { run: run.id });
  expect(await endings(run)).toEqual(times(3, 'ok'));
});

test('onAttempt is told of an attempt once that is stored, and its own failure is only logged', async () => {
  const { steadfetch, sql, logs } = await start();
  const site = await startOrigin();
  const seen = [];
  const onAttempt = () => {
    if (seen.push(sql('select from steadfetch.attempts')) === 1) throw new Error('it throws');
    return Promise.reject(new Error('it rejects'));
  };
  const run = await steadfetch.fetch(site.urls(2), { policy: quick({ max_concurrency: 1 }), onAttempt });
  expect(await endings(run)).toEqual(['ok', 'ok']);
  expect((await Promise.all(seen)).map((rows, i) => rows.length > i)).toEqual([true, true]);
  expect(logs.filter(({ message }) => message === 'onAttempt failed')).toHaveLength(2);
});

test("a worker stops, and says why, when another release has replaced the database's functions", async () => {
  const { steadfetch, sql } = await start();
  const site = await startOrigin(() => 'silence');
  const fetching = steadfetch.fetch(site.urls(2), { run: 'r', policy: quick() });
  await eventually(() => site.hits).toHaveLength(2);
  await sql("update steadfetch.functions set checksum = 'other'");

  await expect(fetching).rejects.toThrow(/has upgraded the database/);
  expect(await (await steadfetch.run('r')).status()).toMatchObject({ pending: 2, failed: 0 });
});

test('retry does not repeat a POST because the page that it redirected to could not be stored', async () => {
  const { steadfetch, sql } = await start();
  await sql("alter table steadfetch.bodies add constraint no check (text not like '%/receipt%')");
  const site = await startOrigin(({ path }) => (path === '/buy' ? moved('/receipt', 303) : { delayMs: 20 }));
  const run = await steadfetch.fetch([{ url: site.url('/buy'), method: 'POST' }, ...site.urls(24)], {
    policy: quick(),
  });
  expect((await endings(run))[0]).toBe('not_stored');

  await sql('alter table steadfetch.bodies drop constraint no');
  await run.retry();
  await steadfetch.fetch(null, { run: run.id });
  expect([(await endings(run))[0], site.hitsOf('/buy').length]).toEqual(['ok', 1]);
});
