import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { type Environment, ServiceError } from '@steadfetch/core';
import { type Account, postgresAccount } from './account.ts';
import { dataDirOf, programsDirOf, serversDirOf } from './folders.ts';
import { clusterVersion } from './postgres.ts';
import { CLUSTER, type ServerPaths } from './protocol.ts';
import { serverEnvironment } from './server.ts';

export interface Program {
  path: string;
  version: string;
}

/** null: not installed, or too old. */
export interface Programs {
  redis: Program | null;
  postgres: Program | null;
  chromium: Program | null;
}

export const LABELS: Record<keyof Programs, string> = {
  redis: 'Redis 6.2+ (or Valkey)',
  postgres: 'Postgres 14+',
  chromium: 'Chromium',
};

const OLDEST = { redis: '6.2', postgres: '14' };

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const CHROMIUM_APPS = ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const BREW_PREFIXES = ['/opt/homebrew', '/usr/local', '/home/linuxbrew/.linuxbrew'];

const compareVersions = (a: string, b: string): number => a.localeCompare(b, 'en', { numeric: true });

export const isRecent = (name: keyof typeof OLDEST, version: string): boolean =>
  compareVersions(version, OLDEST[name]) >= 0;

/** The `bin` folders of a parent's children, newest version first. */
function binFolders(parent: string, prefix = ''): string[] {
  try {
    const names = fs.readdirSync(parent).filter((name) => name.startsWith(prefix));
    return names.sort((a, b) => compareVersions(b, a)).map((name) => path.join(parent, name, 'bin'));
  } catch {
    return [];
  }
}

/** Distributions keep the Postgres server off PATH, so their folders are searched too. */
function searchPath(env: Environment): string[] {
  const installed = binFolders(programsDirOf(env));
  if (env.STEADFETCH_SEARCH_PATH) return [...env.STEADFETCH_SEARCH_PATH.split(path.delimiter), ...installed];
  return [
    ...(env.PATH ?? '').split(path.delimiter),
    ...installed,
    ...binFolders('/usr/lib/postgresql'),
    ...binFolders('/usr', 'pgsql-'),
    ...BREW_PREFIXES.flatMap((prefix) => [`${prefix}/bin`, ...binFolders(`${prefix}/opt`, 'postgresql')]),
    '/usr/bin',
    '/snap/bin',
  ];
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

export function findExecutables(env: Environment, names: string[]): string[] {
  const folders = [...new Set(searchPath(env))].filter((folder) => path.isAbsolute(folder));
  return names.flatMap((name) => folders.map((folder) => path.join(folder, name))).filter(isExecutable);
}

function versionOf(file: string, account: Account | null): string | undefined {
  const options = { cwd: '/', env: serverEnvironment(), timeout: 20_000, ...account };
  return spawnSync(file, ['--version'], { ...options, encoding: 'utf8' }).stdout?.match(/(?<=[ =])\d+(\.\d+)*/)?.[0];
}

function firstThatFits(files: string[], fits: (version: string) => boolean, account: Account | null): Program | null {
  for (const file of files) {
    const version = versionOf(file, account);
    if (version && fits(version)) return { path: file, version };
  }
  return null;
}

export const findRedis = (env: Environment): Program | null =>
  firstThatFits(findExecutables(env, ['redis-server', 'valkey-server']), (version) => isRecent('redis', version), null);

/** The S3 server that the tests of the archive use. */
export const findMinio = (env: Environment): string | undefined => findExecutables(env, ['minio'])[0];

/** It is tried as the account that will run it, which passes over a copy inside root's home. */
export function findPostgres(env: Environment, major: string | null = null): Program | null {
  const files = new Set(findExecutables(env, ['postgres']).map((file) => fs.realpathSync(file)));
  return firstThatFits(
    [...files].filter((file) => isExecutable(path.join(path.dirname(file), 'initdb'))),
    (version) => (major ? version.split('.')[0] === major : isRecent('postgres', version)),
    postgresAccount(),
  );
}

export function findChromium(env: Environment): string | null {
  const chosen = env.STEADFETCH_CHROMIUM;
  if (chosen) return isExecutable(chosen) ? path.resolve(chosen) : (findExecutables(env, [chosen])[0] ?? null);
  const apps = env.STEADFETCH_SEARCH_PATH ? [] : CHROMIUM_APPS;
  return findExecutables(env, CHROMIUM_NAMES)[0] ?? apps.find(isExecutable) ?? null;
}

/** The major version of Postgres that wrote the private data, if there is any. */
export const dataVersion = (env: Environment): string | null => clusterVersion(path.join(serversDirOf(env), CLUSTER));

/** Of several versions of Postgres, this gives the one that wrote the private data. */
export function findPrograms(env: Environment): Programs {
  const major = dataVersion(env);
  const chromium = findChromium(env);
  return {
    redis: findRedis(env),
    postgres: (major ? findPostgres(env, major) : null) ?? findPostgres(env),
    chromium: chromium ? { path: chromium, version: versionOf(chromium, null) ?? 'unknown' } : null,
  };
}

export const notInstalled = (name: keyof Programs): ServiceError =>
  new ServiceError(`${LABELS[name]} is not installed; run \`steadfetch setup\`, or set REDIS_URL and DATABASE_URL`);

/** The programs that can serve the private data. */
export function requireServers(env: Environment): ServerPaths {
  const major = dataVersion(env);
  const [redis, postgres] = [findRedis(env), findPostgres(env, major)];
  if (!redis) throw notInstalled('redis');
  if (postgres) return { redis: redis.path, postgres: postgres.path };
  if (!major) throw notInstalled('postgres');
  throw new ServiceError(
    `the data in ${dataDirOf(env)} needs Postgres ${major}, which is not installed, and was left untouched; ` +
      'run `steadfetch setup` to install that version, or set STEADFETCH_DATA_DIR to another folder',
  );
}
