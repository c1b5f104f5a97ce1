// A detached process that runs the private servers, in their folder, for as long as a command holds a connection to it.
// The kernel closes the connection of a command that is killed, so no command has to say goodbye.
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { clearPostgres, clearRedis } from './leftovers.ts';
import { takeLock } from './lock.ts';
import { createCluster, launchPostgres } from './postgres.ts';
import { CLUSTER, type Greeting, LOG, POSTGRES_PORT, REDIS_SOCKET, type ServerPaths } from './protocol.ts';
import { launchRedis } from './redis.ts';
import type { Server } from './server.ts';
import { supervise } from './supervise.ts';

/** Long enough for the next command of a script to find the servers running. */
const LINGER_MS = 3000;
const WATCH_MS = 500;
const MAX_LOG_BYTES = 1 << 20;

const folder = process.cwd();
const programs: ServerPaths = JSON.parse(process.argv[2] ?? '');
const stopping = new AbortController();
const { signal } = stopping;
const stop = (): void => stopping.abort();

function log(line: string): void {
  try {
    if (fs.statSync(LOG).size > MAX_LOG_BYTES) fs.truncateSync(LOG);
    fs.appendFileSync(LOG, `${line}\n`);
  } catch {
    // A full disk or a deleted log is no reason to take the servers down.
  }
}

async function startRedis(): Promise<Server> {
  await clearRedis(signal);
  const settings = { port: '0', unixsocket: REDIS_SOCKET, unixsocketperm: '700' };
  return launchRedis(programs.redis, '.', settings, { log, signal });
}

async function startPostgres(): Promise<Server> {
  await clearPostgres(signal);
  const cluster = path.resolve(CLUSTER);
  if (mayCreate && !fs.existsSync(cluster)) await createCluster(programs.postgres, cluster);
  mayCreate = false;
  const settings = { listen_addresses: '', unix_socket_directories: '.', port: String(POSTGRES_PORT) };
  return launchPostgres(programs.postgres, cluster, settings, { log, signal });
}

/** Data that vanishes under running commands is not replaced by an empty database. */
let mayCreate = true;

async function keep(listener: net.Server, socketName: string): Promise<void> {
  const servers = [supervise('Redis', startRedis, signal), supervise('Postgres', startPostgres, signal)];
  let commands = 0;
  let idle = setTimeout(stop, LINGER_MS);

  // A command that arrives during the shutdown gets no greeting. It starts the next keeper when this one has ended.
  listener.on('connection', async (socket) => {
    let error: string | null = null;
    commands++;
    clearTimeout(idle);
    socket.on('error', () => socket.destroy()).resume();
    socket.on('close', () => {
      if (--commands === 0) idle = setTimeout(stop, error ? 0 : LINGER_MS);
    });
    const failures = await Promise.all(servers.map((server) => server.failure()));
    error = failures.find((failure) => failure !== null) ?? null;
    if (!signal.aborted) socket.write(`${JSON.stringify({ error } satisfies Greeting)}\n`);
  });

  setInterval(() => fs.existsSync(path.join(folder, socketName)) || stop(), WATCH_MS);
  process.on('SIGTERM', stop).on('SIGINT', stop);
  await Promise.all(servers.map((server) => server.stopped));
}

const listener = net.createServer();
const socketName = await takeLock(listener);
if (socketName) await keep(listener, socketName);
listener.close();
process.exit(0);
