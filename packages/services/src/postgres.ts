import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Account, postgresAccount } from './account.ts';
import { type LaunchOptions, launch, type Server, serverEnvironment } from './server.ts';

export const POSTGRES_USER = 'steadfetch';

const SETTINGS = {
  max_connections: '200',
  shared_buffers: '256MB',
  wal_buffers: '16MB',
  // Pages arrive at tens of MB a second, which would force a checkpoint every few seconds at the default of 1 GB.
  max_wal_size: '2GB',
  random_page_cost: '1.1',
  jit: 'off',
  // `launch` reads the log, in English. Statements and rows stay out of it, since they hold users' data.
  logging_collector: 'off',
  lc_messages: 'C',
  log_checkpoints: 'off',
  log_error_verbosity: 'terse',
  log_min_error_statement: 'panic',
};

/** The backends of a killed server notice within moments, and until then a new server refuses to start. */
const BACKENDS_LINGER = /shared memory block .* is still in use/;
const BACKENDS_LINGER_MS = 10_000;

/** The major version that wrote a cluster, or null if there is none. */
export function clusterVersion(cluster: string): string | null {
  const file = path.join(cluster, 'PG_VERSION');
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : null;
}

function handOver(cluster: string, { uid, gid }: Account): void {
  if (fs.statSync(cluster).uid === uid) return;
  for (const name of fs.readdirSync(cluster, { recursive: true, encoding: 'utf8' })) {
    fs.lchownSync(path.join(cluster, name), uid, gid);
  }
  fs.chownSync(cluster, uid, gid);
}

/**
 * Gives `run` the path and the options with which a Postgres program reaches the cluster. Under root that program has
 * another account, which cannot pass through a private parent. So it inherits the open folder, and names it through
 * /proc, which checks no parent. No folder's mode has to be loosened.
 */
function inCluster<T>(cluster: string, run: (dataPath: string, options: SpawnOptions) => T): T {
  const account = postgresAccount();
  if (account) handOver(cluster, account);
  if (!account || process.platform !== 'linux') return run(cluster, { cwd: '/', ...account });
  const folder = fs.openSync(cluster, 'r');
  try {
    return run('/proc/self/fd/3', { cwd: '/', stdio: ['ignore', 'pipe', 'pipe', folder], ...account });
  } finally {
    fs.closeSync(folder);
  }
}

/** The cluster gets its name only when it is whole, so an interrupted first start leaves nothing to repair. */
export async function createCluster(program: string, cluster: string, { sync = true } = {}): Promise<void> {
  const draft = fs.mkdtempSync(`${cluster}.draft-`);
  const args = ['-U', POSTGRES_USER, '-A', 'trust', '-E', 'UTF8', '--no-locale', ...(sync ? [] : ['--no-sync'])];
  try {
    const child = inCluster(draft, (dataPath, options) =>
      spawn(path.join(path.dirname(program), 'initdb'), ['-D', dataPath, ...args], {
        env: { ...serverEnvironment(), TZ: 'UTC' },
        ...options,
      }),
    );
    child.stdout?.resume();
    const [[code], complaint] = await Promise.all([once(child, 'close'), child.stderr && text(child.stderr)]);
    if (code !== 0) throw new Error(complaint?.trim().replaceAll('\n', ' ') || 'initdb failed');
    fs.renameSync(draft, cluster);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
}

export async function launchPostgres(
  program: string,
  cluster: string,
  settings: Record<string, string>,
  options: LaunchOptions = {},
): Promise<Server> {
  const args = Object.entries({ ...SETTINGS, ...settings }).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const deadline = Date.now() + BACKENDS_LINGER_MS;
  for (;;) {
    try {
      return await inCluster(cluster, (dataPath, access) =>
        launch(program, ['-D', dataPath, ...args], { ...access, ...options }),
      );
    } catch (error) {
      if (!BACKENDS_LINGER.test(String(error)) || Date.now() > deadline) throw error;
      await sleep(100, undefined, { signal: options.signal });
    }
  }
}
