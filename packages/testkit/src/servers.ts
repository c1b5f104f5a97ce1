// Throwaway servers on loopback, from the local programs. Benchmarks use them too, so nothing here imports vitest.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  createCluster,
  findPostgres,
  findRedis,
  launch,
  launchPostgres,
  launchRedis,
  notInstalled,
  POSTGRES_USER,
  type Server,
} from '@steadfetch/services';
import { Redis } from 'ioredis';

export interface TestServer {
  url: string;
  port: number;
  /** Starts it again on the same port. Postgres has its data, and Redis is empty unless it was told to SAVE. */
  start(): Promise<void>;
  /** Ends it at once, with no chance to save. */
  kill(): Promise<void>;
  /** The same as `kill`. */
  crash(): Promise<void>;
  /** Connections stay open, and nothing is answered until `thaw`. */
  freeze(): void;
  thaw(): void;
  /** Ends it for good, and removes its files. */
  stop(): Promise<void>;
}

export interface RedisServer extends TestServer {
  command(name: string, ...args: (string | number)[]): Promise<unknown>;
}

export type PostgresServer = TestServer;

const PORT_TRIES = 5;

/** Polls until `test` gives something truthy, and returns that. */
export async function until<T>(what: string, test: () => T | Promise<T>, seconds = 30): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const value = await test();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`waited ${seconds} s in vain for ${what}`);
    await sleep(20);
  }
}

export async function freePort(): Promise<number> {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as net.AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Each backend of Postgres leads its own process group, so they are signalled one by one. */
function signalWithChildren(parent: number, signal: NodeJS.Signals): void {
  process.kill(parent, signal);
  for (const row of execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n')) {
    const [pid, ppid] = row.trim().split(/\s+/).map(Number);
    try {
      if (pid && ppid === parent) process.kill(pid, signal);
    } catch {
      // It has ended since it was listed.
    }
  }
}

/** Another process can take a free port before the server binds it. */
async function launchOnFreePort(start: (port: number) => Promise<Server>): Promise<[Server, number]> {
  for (let tries = 1; ; tries++) {
    const port = await freePort();
    try {
      return [await start(port), port];
    } catch (error) {
      if (tries === PORT_TRIES) throw error;
    }
  }
}

export async function control(
  folder: string,
  killSignal: NodeJS.Signals,
  start: (port: number) => Promise<Server>,
): Promise<Omit<TestServer, 'url'>> {
  const [first, port] = await launchOnFreePort(start);
  let server: Server | null = first;
  let frozen = false;
  const setFrozen = (wanted: boolean): void => {
    if (server && frozen !== wanted) signalWithChildren(server.pid, wanted ? 'SIGSTOP' : 'SIGCONT');
    frozen = wanted && server !== null;
  };
  const kill = async (): Promise<void> => {
    setFrozen(false);
    await server?.stop(killSignal);
    server = null;
  };
  return {
    port,
    kill,
    crash: kill,
    freeze: () => setFrozen(true),
    thaw: () => setFrozen(false),
    async start() {
      // While the server was down, its port may have become the local end of some connection.
      server ??= await start(port).catch(() => until(`port ${port}`, () => start(port).catch(() => null)));
    },
    async stop() {
      await kill();
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

let redisProgram: string | undefined;

async function startRedisProgram(
  password: string | undefined,
  launchIn: (program: string, folder: string, port: number) => Promise<Server>,
): Promise<RedisServer> {
  redisProgram ??= findRedis(process.env)?.path;
  const program = redisProgram;
  if (!program) throw notInstalled('redis');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-redis-'));
  const server = await control(folder, 'SIGKILL', (port) => launchIn(program, folder, port));
  const url = `redis://127.0.0.1:${server.port}`;
  const command: RedisServer['command'] = async (name, ...args) => {
    const client = new Redis(url, { password, retryStrategy: () => null }).on('error', () => {});
    try {
      return await client.call(name, ...args);
    } finally {
      client.disconnect();
    }
  };
  return { ...server, url, command };
}

/** `settings` are those of redis.conf. */
export const startRedis = (settings: Record<string, string> = {}): Promise<RedisServer> =>
  startRedisProgram(settings.requirepass, (program, folder, port) =>
    launchRedis(program, folder, { bind: '127.0.0.1', port: String(port), ...settings }),
  );

/** `lines` are those of sentinel.conf. */
export const startSentinel = (password: string, lines: string[]): Promise<RedisServer> =>
  startRedisProgram(password, (program, folder, port) => {
    const file = path.join(folder, 'sentinel.conf');
    fs.writeFileSync(file, ['bind 127.0.0.1', `port ${port}`, `requirepass ${password}`, ...lines].join('\n'));
    return launch(program, [file, '--sentinel'], { cwd: folder });
  });

/**
 * Tuned like the private server, and as durable, unless `settings` (those of postgresql.conf) say otherwise. With an
 * `identity`, it takes only TLS.
 */
export async function startPostgres(
  settings: Record<string, string> = {},
  identity?: { key: string; cert: string },
): Promise<PostgresServer> {
  const program = findPostgres(process.env)?.path;
  if (!program) throw notInstalled('postgres');
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-postgres-'));
  // Where there is no /proc, root's Postgres has to pass through this folder as another user.
  fs.chmodSync(folder, 0o711);
  const cluster = path.join(folder, 'data');
  await createCluster(program, cluster, { sync: false });
  if (identity) {
    const { uid, gid } = fs.statSync(cluster);
    const files = {
      'server.key': identity.key,
      'server.crt': identity.cert,
      'pg_hba.conf': 'hostssl all all all trust\n',
    };
    for (const [name, text] of Object.entries(files)) {
      fs.writeFileSync(path.join(cluster, name), text, { mode: 0o600 });
      fs.chownSync(path.join(cluster, name), uid, gid);
    }
  }
  const listen = { listen_addresses: '127.0.0.1', unix_socket_directories: '', ssl: identity ? 'on' : 'off' };
  // SIGQUIT ends every backend without a checkpoint, so the next start has to recover.
  const server = await control(folder, 'SIGQUIT', (port) =>
    launchPostgres(program, cluster, { ...listen, port: String(port), ...settings }),
  );
  return { ...server, url: `postgres://${POSTGRES_USER}@127.0.0.1:${server.port}/postgres` };
}
