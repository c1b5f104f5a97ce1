import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { built, startOrigin } from '@steadfetch/testkit';
import { expect, it, onTestFinished } from 'vitest';
import { collect, eventually, quick, start } from '../../sdk/test/harness.ts';
import { attemptsOf, endings, moved, times } from '../../sdk/test/outcomes.ts';

const LIBRARY = await built('index.js');

/** Runs `code` in a process of its own, with `steadfetch` connected. It may `process.send` and be sent messages. */
function inProcess(env, code, descriptors = 1024) {
  const program = `import { connect } from '${LIBRARY}'; const steadfetch = await connect(); ${code}`;
  const command = `ulimit -n ${descriptors} && exec "$0" --input-type=module -e "$1"`;
  const child = spawn('sh', ['-c', command, process.execPath, program], {
    env: { ...env, LOG_LEVEL: 'info' },
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  return { child, count: (text) => log.split(text).length - 1 };
}

it('leaves no connection open when a job ends after a close that could not wait for it', async () => {
  const { steadfetch, env } = await start();
  await steadfetch.enqueue((await startOrigin()).urls(1), { policy: quick({ parser: 'close' }) });
  const { child } = inProcess(
    env,
    'await steadfetch.work({ concurrency: 2, hooks: { close: () => steadfetch.close(0) } })',
  );
  // An open connection would keep the process alive.
  expect(await once(child, 'exit')).toEqual([0, null]);
});

it('fails a page that kills ten workers, and none of its neighbours', async () => {
  const { steadfetch, env, redis } = await start();
  let deaths = 0;
  const site = await startOrigin(({ path }) => (path === '/poison' || deaths > 0 ? 200 : 'silence'));
  const run = await steadfetch.enqueue([...site.urls(2), site.url('/poison')], {
    policy: quick({ max_concurrency: 8, parser: 'parse' }),
  });
  const kills = `({ url }) => void (url.endsWith('poison') && process.kill(process.pid, 'SIGKILL'))`;
  const { child } = inProcess(env, `await steadfetch.work({ hooks: { parse: ${kills} } })`);
  await once(child, 'exit');
  deaths++;

  // Ten real deaths take over a minute, so nine are written into BullMQ's count, and the locks are let go.
  for (const id of (await redis.command('lrange', 'bull:steadfetch-fetch:active', 0, -1)) as string[]) {
    const key = `bull:steadfetch-fetch:${id}`;
    const poison = String(await redis.command('hget', key, 'data')).includes('poison');
    await redis.command('hset', key, 'stc', poison ? 9 : 1);
    await redis.command('del', `${key}:lock`);
  }
  await steadfetch.work({ hooks: { parse() {} } });
  await run.wait();
  expect(await endings(run)).toEqual(['ok', 'ok', 'worker_crashed']);
  expect(site.hitsOf('/poison')).toHaveLength(1);
});

it('stores the rest of a batch when Postgres refuses one row', async () => {
  const { steadfetch, sql, logs } = await start();
  await sql(`create function refuse() returns trigger language plpgsql as $$ begin raise 'not this one'; end $$;
    create trigger refuse before insert on steadfetch.bodies for each row when (new.text like '%/page/7<%')
    execute function refuse()`);
  const site = await startOrigin();
  const run = await steadfetch.fetch(site.urls(40), { policy: quick({ max_concurrency: 40 }) });

  expect(await run.status()).toMatchObject({ state: 'done', ok: 39, failed: 1, requests: 40 });
  const failed = { url: site.url('/page/7'), error: expect.stringContaining('not this one') };
  expect(await collect(run.results({ state: 'failed' }))).toMatchObject([failed]);
  expect(site.hits).toHaveLength(40);
  expect(logs.filter(({ level }) => level === 'error')).toHaveLength(1);
});

it('lets a worker with no file descriptors cost no URL an attempt, a POST included', async () => {
  const { steadfetch, env } = await start();
  const site = await startOrigin(() => ({ headers: { connection: 'close' } }));
  const { child, count } = inProcess(
    env,
    `const fs = await import('node:fs');
    await steadfetch.work();
    const held = [];
    process.on('message', (sick) => {
      const take = () => { try { for (;;) held.push(fs.openSync('/dev/null')); } catch {} };
      if (sick) take(); else held.splice(0).forEach((one) => fs.closeSync(one));
      process.send('done');
    });`,
    256,
  );
  const policy = quick({ max_attempts: 1, breaker: { failures: 1, give_up_seconds: 0 } });
  await (await steadfetch.enqueue(site.urls(8, '/warm/'), { policy })).wait();
  child.send(true);
  await once(child, 'message');

  const run = await steadfetch.enqueue([{ url: site.url('/buy'), method: 'POST' }], { policy });
  await eventually(() => count('network is unavailable')).toBe(1);
  await steadfetch.enqueue(site.urls(3), { run: run.id });
  child.send(false);
  await run.wait();
  expect(await endings(run)).toEqual(times(4, 'ok'));
  expect(await attemptsOf(run)).toEqual(times(4, 1));
  expect([count('network is unavailable'), count('network is back')]).toEqual([1, 1]);
});

it('finishes a run with more hosts than its worker has file descriptors', async () => {
  const { steadfetch, env } = await start();
  const answer = ({ path }) => (path === '/' ? { ...moved('/home', 302, { 'set-cookie': 'a=1' }), delayMs: 200 } : 200);
  const sites = await Promise.all(times(150, answer).map((handler) => startOrigin(handler)));
  const policy = quick({ max_attempts: 1, extract: { title: 'h1' } });
  const run = await steadfetch.enqueue(
    sites.map((site) => site.url()),
    { policy },
  );
  inProcess(env, 'await steadfetch.work()', 160);
  await run.wait();

  expect(await run.failures(2)).toEqual([]);
  expect(await run.status()).toMatchObject({ ok: 150, requests: 150 });
});

it('logs an outage of Redis and one of Postgres once each, with its end', async () => {
  const { steadfetch, redis, logs, env } = await start();
  const other = await start();
  const site = await startOrigin();
  const said = (service) => logs.map(({ message }) => message).filter((message) => message.startsWith(service));
  await steadfetch.work();

  await redis.kill();
  await eventually(() => said('Redis')).toHaveLength(1);
  await redis.start();
  await eventually(() => said('Redis')).toHaveLength(2);

  const name = new URL(env.DATABASE_URL).pathname.slice(1);
  await other.sql(`alter database ${name} allow_connections false`);
  await other.sql('select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name]);
  await eventually(() => said('Postgres')).toHaveLength(1);
  await other.sql(`alter database ${name} allow_connections true`);
  await eventually(() => said('Postgres')).toHaveLength(2);

  expect(await (await steadfetch.enqueue(site.urls(3), { policy: quick() })).wait()).toMatchObject({ ok: 3 });
  for (const service of ['Redis', 'Postgres'])
    expect(said(service)).toEqual([`${service} is unavailable; waiting for it`, `${service} is back`]);
  expect(logs.filter(({ level }) => level === 'error')).toEqual([]);
});

it('takes many large bodies at once in bounded memory', async () => {
  const { steadfetch, env } = await start();
  const body = Buffer.alloc(16 << 20, 'x');
  const site = await startOrigin(() => ({ body, headers: { 'content-type': 'application/octet-stream' } }));
  const run = await steadfetch.enqueue(site.urls(64), { policy: quick({ max_concurrency: 64, store: 'data' }) });
  const { child } = inProcess(
    env,
    `await steadfetch.work(); process.on('message', () => process.send(process.resourceUsage().maxRSS))`,
  );

  expect(await run.wait()).toMatchObject({ ok: 64, requests: 64 });
  child.send('how much');
  const [peakKb] = await once(child, 'message');
  expect(peakKb * 1024).toBeLessThan(0.75 * 64 * body.length);
});
