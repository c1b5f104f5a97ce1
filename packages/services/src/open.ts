import path from 'node:path';
import { type Environment, REDIS_SCHEMES, redisOptions, ServiceError, UsageError } from '@steadfetch/core';
import { dataDirOf, makePrivateFolder, serversDirOf, shortPathTo } from './folders.ts';
import { leaseServers } from './lease.ts';
import { POSTGRES_USER } from './postgres.ts';
import { dataVersion } from './programs.ts';
import { CLUSTER, POSTGRES_PORT, REDIS_SOCKET } from './protocol.ts';

export interface Services {
  redisUrl: string;
  databaseUrl: string;
  /** null: the servers come from the environment. */
  dataDir: string | null;
  /** Close your own connections first. Private servers stop a few seconds after their last user. */
  release(): Promise<void>;
}

/** Returns the URL with its scheme in lower case. The value is never shown, since it may hold a password. */
function checkScheme(name: string, value: string, schemes: string[], example: string): string {
  const url = value.replace(/^[\w+]+/, (scheme) => scheme.toLowerCase());
  if (schemes.some((scheme) => url.startsWith(scheme))) return url;
  // `kubectl --from-env-file` and `docker run --env-file` keep the quotes that a shell would remove.
  if (/^["']/.test(value))
    throw new UsageError(`${name} begins with a quote; remove the quotes in its env file or secret`);
  throw new UsageError(`${name} must start with ${schemes.join(' or ')}, as in ${example}`);
}

function checkRedisUrl(value: string): string {
  const url = checkScheme('REDIS_URL', value, REDIS_SCHEMES, 'redis://host:6379');
  redisOptions(url);
  return url;
}

function checkDatabaseUrl(value: string): string {
  const example = 'postgres://user@host:5432/database';
  const url = checkScheme('DATABASE_URL', value, ['postgres://', 'postgresql://'], example);
  // A URL for a socket may name a user and no host.
  if (URL.canParse(url.replace('@/', '@localhost/'))) return url;
  throw new UsageError(`DATABASE_URL is not a URL like ${example}; percent-encode any / ? # % or @ in its password`);
}

function givenServices(redisUrl: string | undefined, databaseUrl: string | undefined): Services {
  if (!redisUrl || !databaseUrl) {
    const [set, unset] = redisUrl ? ['REDIS_URL', 'DATABASE_URL'] : ['DATABASE_URL', 'REDIS_URL'];
    throw new UsageError(`${set} is set but ${unset} is not; set both, or neither to use private servers`);
  }
  return {
    redisUrl: checkRedisUrl(redisUrl),
    databaseUrl: checkDatabaseUrl(databaseUrl),
    dataDir: null,
    release: async () => {},
  };
}

/** The servers that `env` names, or else the private ones, which are started if they are not running. */
export async function openServices(
  env: Environment,
  { say = () => {} }: { say?: (line: string) => void } = {},
): Promise<Services> {
  if (env.REDIS_URL || env.DATABASE_URL) return givenServices(env.REDIS_URL, env.DATABASE_URL);
  if (process.platform === 'win32') {
    throw new ServiceError('private servers need Linux or macOS; use WSL, or set REDIS_URL and DATABASE_URL');
  }
  const dataDir = dataDirOf(env);
  const folder = serversDirOf(env);
  makePrivateFolder(folder);
  const isNew = dataVersion(env) === null;
  const socketPath = (name: string): string => encodeURIComponent(path.join(shortPathTo(folder), name));
  const redisUrl = `redis://localhost?path=${socketPath(REDIS_SOCKET)}`;
  // The port and sslmode are spelled out, or PGPORT and PGSSLMODE would decide them.
  const databaseUrl = `postgres://${POSTGRES_USER}@localhost:${POSTGRES_PORT}/postgres?host=${socketPath(CLUSTER)}&sslmode=disable`;
  const release = await leaseServers({ ...env, STEADFETCH_DATA_DIR: dataDir }, say);
  if (isNew) say(`Created a private Redis and Postgres in ${dataDir}`);
  return { redisUrl, databaseUrl, dataDir, release };
}
