// What an earlier keeper, killed or cut off by a power failure, may have left in the current folder.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { answers, dial } from './lock.ts';
import { CLUSTER, POSTGRES_SOCKET, REDIS_SOCKET } from './protocol.ts';

const PID_FILE = `${CLUSTER}/postmaster.pid`;
/** Postgres writes its pid file a moment before it opens its socket. */
const SOCKET_DELAY_MS = 1000;

async function silence(socket: string, signal: AbortSignal): Promise<void> {
  while (await answers(socket)) await sleep(20, undefined, { signal });
}

function signalPostmaster(signal: NodeJS.Signals | 0): boolean {
  try {
    const pid = Number.parseInt(fs.readFileSync(PID_FILE, 'utf8'), 10);
    return pid > 1 && process.kill(pid, signal);
  } catch {
    return false;
  }
}

export async function clearRedis(signal: AbortSignal): Promise<void> {
  (await dial(REDIS_SOCKET))?.resume().write('SHUTDOWN NOSAVE\r\n');
  await silence(REDIS_SOCKET, signal);
}

/** After a reboot the pid in the file may be any process's, so it is believed only while the socket answers. */
export async function clearPostgres(signal: AbortSignal): Promise<void> {
  const deadline = Date.now() + SOCKET_DELAY_MS;
  while (signalPostmaster(0) && Date.now() < deadline) {
    if (await answers(POSTGRES_SOCKET)) {
      signalPostmaster('SIGINT');
      await silence(POSTGRES_SOCKET, signal);
    } else await sleep(20, undefined, { signal });
  }
  const drafts = fs.readdirSync('.').filter((name) => name.startsWith(`${CLUSTER}.draft-`));
  for (const name of [PID_FILE, `${POSTGRES_SOCKET}.lock`, ...drafts]) {
    fs.rmSync(name, { recursive: true, force: true, maxRetries: 5 });
  }
}
