import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { build } from 'esbuild';
import { Redis } from 'ioredis';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { until } from '../../testkit/src/servers.ts';

const isRoot = process.getuid() === 0;
const ordinaryUser = isRoot ? { uid: 65534, gid: 65534 } : {};
let base: string;

beforeAll(async () => {
  base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'sf-')));
  fs.chmodSync(base, 0o755);
  fs.writeFileSync(`${base}/package.json`, '{"type":"module"}');
  await build({
    entryPoints: { command: `${import.meta.dirname}/command.ts`, keeper: `${import.meta.dirname}/../src/keeper.ts` },
    outdir: base,
    bundle: true,
    format: 'esm',
    platform: 'node',
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
});
afterAll(() => fs.rmSync(base, { recursive: true, force: true, maxRetries: 10 }));

/** Inside a folder that only its owner can enter, as a home is. */
function dataFolder(name = 'data', owner = {}) {
  const home = fs.mkdtempSync(`${base}/home-`);
  if (owner.uid) fs.chownSync(home, owner.uid, owner.gid);
  return path.join(home, name);
}

async function command(dataDir, { env, ...options } = {}) {
  const child = spawn(process.execPath, [`${base}/command.js`], {
    cwd: base,
    env: { PATH: process.env.PATH, HOME: base, STEADFETCH_DATA_DIR: dataDir, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
    ...options,
  });
  const closed = once(child, 'close');
  const [line] = await once(readline.createInterface({ input: child.stdout }), 'line');
  const end = async () => {
    child.stdin.end();
    expect(await closed).toEqual([0, null]);
  };
  return { ...JSON.parse(line), child, closed, end };
}

async function sql({ databaseUrl }, text) {
  const pool = new pg.Pool({ connectionString: databaseUrl }).on('error', () => {});
  return pool
    .query(text)
    .then(({ rows }) => rows)
    .finally(() => pool.end());
}

function redis({ redisUrl }, ...args) {
  const client = new Redis(redisUrl, { retryStrategy: () => null }).on('error', () => {});
  return client.call(...args).finally(() => client.disconnect());
}

const ps = (field, pid) => spawnSync('ps', ['-o', `${field}=`, '-p', pid], { encoding: 'utf8' }).stdout.trim();
const isGone = (pid) => /^(Z|$)/.test(ps('stat', pid));
const gone = (pids) => until('the end of the processes', () => Object.values(pids).every(isGone), 20);

async function processes(services) {
  await sql(services, 'select 1');
  const postgres = Number.parseInt(fs.readFileSync(`${services.dataDir}/servers/postgres/postmaster.pid`, 'utf8'), 10);
  const redisPid = Number(/process_id:(\d+)/.exec(await redis(services, 'info', 'server'))[1]);
  return { keeper: Number(ps('ppid', postgres)), postgres, redis: redisPid };
}

const replaced = (services, old) =>
  until('new servers', async () => {
    const now = await processes(services).catch(() => old);
    return now.postgres !== old.postgres && now.redis !== old.redis && now;
  });

describe.concurrent('private servers', () => {
  test('racing commands share them, they stop after the last is killed, and the data stays', async () => {
    const folder = dataFolder();
    const [last, ...others] = await Promise.all([1, 2, 3, 4].map(() => command(folder)));
    expect(last).toMatchObject({ dataDir: folder, signalListeners: 0 });
    for (const other of others) expect(other.databaseUrl).toBe(last.databaseUrl);
    await sql(last, "create table kept as select 'é' as text");
    const first = await processes(last);
    await Promise.all(others.map((other) => other.end()));
    expect(await processes(last)).toEqual(first);
    last.child.kill('SIGKILL');
    await gone(first);

    // As after a reboot, the pid file names a live process that is not Postgres.
    fs.writeFileSync(`${folder}/servers/postgres/postmaster.pid`, `${process.pid}\n`);
    const next = await command(folder);
    expect(await sql(next, 'select text from kept')).toEqual([{ text: 'é' }]);
    await next.end();
  });

  test('they work for an ordinary user, in a long path with odd characters, closed to others', async () => {
    const folder = dataFolder(`my data, 100% 'é' ?#&+ ${'x'.repeat(100)}`, ordinaryUser);
    const services = await command(folder, ordinaryUser);
    const settings =
      "select name, setting from pg_settings where name in ('fsync', 'listen_addresses', 'server_encoding')";
    expect((await sql(services, settings)).map(({ setting }) => setting)).toEqual(['on', '', 'UTF8']);
    expect(JSON.stringify(await redis(services, 'config', 'get', 'maxmemory-policy'))).toContain('noeviction');
    expect(await redis(services, 'info', 'server')).toMatch(/tcp_port:0\s/);
    expect(fs.statSync(`${folder}/servers`).mode & 0o777).toBe(0o700);

    const pids = await processes(services);
    fs.rmSync(folder, { recursive: true, maxRetries: 10 });
    await gone(pids);
    await services.end();
    expect(fs.existsSync(folder)).toBe(false);
    fs.unlinkSync(path.dirname(new URL(services.redisUrl).searchParams.get('path')));
  });

  test('they come back at the same URLs when they, or their keeper, are killed or stopped', async () => {
    const folder = dataFolder('with space');
    const services = await command(folder, { detached: true });
    await sql(services, 'create table kept as select 1 as n');
    let pids = await processes(services);

    process.kill(pids.redis, 'SIGKILL');
    process.kill(pids.postgres, 'SIGKILL');
    pids = await replaced(services, pids);
    process.kill(pids.keeper, 'SIGKILL');
    pids = await replaced(services, pids);

    // A command that starts during a shutdown waits for the next keeper.
    const [{ pid: checkpointer }] = await sql(
      services,
      "select pid from pg_stat_activity where backend_type = 'checkpointer'",
    );
    process.kill(checkpointer, 'SIGSTOP');
    process.kill(pids.keeper, 'SIGTERM');
    await gone([pids.redis]);
    const late = await command(folder, { env: { CONTINUE_PID: checkpointer } });
    expect(await sql(late, 'select n from kept')).toEqual([{ n: 1 }]);

    // Ctrl-C goes to the whole process group.
    pids = await processes(late);
    process.kill(-services.child.pid, 'SIGINT');
    await services.closed;
    expect(await processes(late)).toEqual(pids);

    late.child.kill('SIGKILL');
    await late.closed;
    process.kill(pids.keeper, 'SIGKILL');
    await gone(pids);
  });

  test('data from another major version is left untouched', async () => {
    const cluster = `${dataFolder()}/servers/postgres`;
    fs.mkdirSync(cluster, { recursive: true });
    fs.writeFileSync(`${cluster}/PG_VERSION`, '99\n');
    const { error } = await command(path.resolve(cluster, '../..'));
    expect(error).toMatch(/^ServiceError: .* needs Postgres 99.*untouched/);
    expect(fs.readdirSync(cluster)).toEqual(['PG_VERSION']);
  });

  test("a server that cannot start is reported in the server's words", async () => {
    const folder = dataFolder();
    fs.mkdirSync(`${folder}/servers/postgres`, { recursive: true, mode: 0o700 });
    const { error } = await command(folder);
    expect(error).toMatch(/^ServiceError: the private Postgres did not start: .*postgresql\.conf.*servers\.log/);
  });

  test('missing programs point to setup', async () => {
    const env = { STEADFETCH_SEARCH_PATH: base, STEADFETCH_PROGRAMS_DIR: base };
    expect((await command(dataFolder(), { env })).error).toMatch(/^ServiceError: Redis .*`steadfetch setup`/);
  });
});
