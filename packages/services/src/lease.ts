import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import type net from 'node:net';
import path from 'node:path';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Environment, messageOf, ServiceError, SteadfetchError } from '@steadfetch/core';
import { serversDirOf, shortPathTo } from './folders.ts';
import { dialKeeper } from './lock.ts';
import { dataVersion, requireServers } from './programs.ts';
import { type Greeting, LOG } from './protocol.ts';
import { serverEnvironment } from './server.ts';

/** Recovery after a power failure replays up to `max_wal_size` of log, which a slow disk does in minutes. */
const START_SECONDS = 300;
const SLOW_MS = 5000;
const POLL_MS = 10;
const RENEW_MS = 1000;

/** Node runs the keeper itself, so even the TypeScript sources need the built one. */
const KEEPER = new URL(import.meta.url.endsWith('.ts') ? '../../../dist/keeper.js' : './keeper.js', import.meta.url);

/** Detached, so that it has no terminal from which a Ctrl-C could reach it or the servers. */
function spawnKeeper(env: Environment, folder: string): ChildProcess {
  const args = [fileURLToPath(KEEPER), JSON.stringify(requireServers(env))];
  const log = fs.openSync(path.join(folder, LOG), 'a', 0o600);
  const keeper = spawn(process.execPath, args, {
    cwd: folder,
    env: serverEnvironment(),
    detached: true,
    stdio: ['ignore', log, log],
  });
  fs.closeSync(log);
  // A failure to spawn also shows in `exitCode`.
  keeper.on('error', () => {}).unref();
  return keeper;
}

/** null: the keeper ended first. */
function greetingOf(socket: net.Socket, signal: AbortSignal): Promise<Greeting | null> {
  const hangUp = (): void => void socket.destroy();
  if (signal.aborted) hangUp();
  signal.addEventListener('abort', hangUp);
  return new Promise<Greeting | null>((resolve) => {
    const lines = readline.createInterface({ input: socket }).on('error', hangUp);
    lines.once('line', (line) => resolve(JSON.parse(line)));
    socket.once('close', () => resolve(null));
  }).finally(() => signal.removeEventListener('abort', hangUp));
}

/** Connects to the folder's keeper, starting one if there is none, and waits until its servers answer. */
async function attach(env: Environment, signal: AbortSignal): Promise<net.Socket> {
  const folder = serversDirOf(env);
  let keeper: ChildProcess | undefined;
  for (;;) {
    const socket = await dialKeeper(shortPathTo(folder));
    if (socket) {
      const greeting = await greetingOf(socket, signal);
      if (greeting?.error === null) return socket;
      socket.destroy();
      if (greeting) throw new Error(greeting.error ?? '');
    } else if (keeper?.exitCode) throw new Error('the private servers did not start');
    else if (!keeper || keeper.exitCode === 0 || keeper.signalCode) keeper = spawnKeeper(env, folder);
    await sleep(POLL_MS, undefined, { signal });
  }
}

async function firstAttach(env: Environment, say: (line: string) => void): Promise<net.Socket> {
  const timeout = AbortSignal.timeout(START_SECONDS * 1000);
  const slow = setTimeout(say, SLOW_MS, 'Waiting for the private Redis and Postgres to start');
  try {
    return await attach(env, timeout);
  } catch (cause) {
    if (cause instanceof SteadfetchError) throw cause;
    const what = timeout.aborted ? `the private servers did not start within ${START_SECONDS} s` : messageOf(cause);
    const log = path.join(serversDirOf(env), LOG);
    throw new ServiceError(`${what}; see ${log}, or set REDIS_URL and DATABASE_URL`, { cause });
  } finally {
    clearTimeout(slow);
  }
}

/** Keeps the private servers running until the function that it returns is called, or the process ends. */
export async function leaseServers(env: Environment, say: (line: string) => void): Promise<() => Promise<void>> {
  let socket = await firstAttach(env, say);
  const released = new AbortController();
  const { signal } = released;

  // A keeper that is killed takes its servers with it. The next one brings them back at the same URLs.
  const renew = async (): Promise<void> => {
    while (!signal.aborted) {
      if (!socket.closed) await new Promise((resolve) => socket.unref().once('close', resolve));
      if (signal.aborted || dataVersion(env) === null) return;
      try {
        socket = await attach(env, signal);
      } catch {
        await sleep(RENEW_MS, undefined, { signal }).catch(() => {});
      }
    }
    socket.destroy();
  };
  const renewing = renew();

  return async () => {
    released.abort();
    socket.destroy();
    await renewing;
  };
}
