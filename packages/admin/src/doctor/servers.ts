import { addressOf, type Environment, messageOf, type Policy, redisAddress } from '@steadfetch/core';
import { RedisConnection } from '@steadfetch/gate';
import { openServices, type Services } from '@steadfetch/services';
import { Store } from '@steadfetch/store';
import { type Check, check, failed, isOlder } from './check.ts';

/** The size of one process's pool. */
const CONNECTIONS = 6;

const skipped = (why: string, ...names: string[]): Check[] => names.map((name) => check(name, 'skip', why));

function redisChecks(info: string, place: string): Check[] {
  const field = (name: string): string | undefined => new RegExp(`^${name}:(.*)`, 'm').exec(info)?.[1];
  const version = field('redis_version') ?? 'of unknown version';
  const server = `${field('valkey_version') ? `Valkey ${field('valkey_version')}` : `Redis ${version}`}${place}`;
  const faults: [boolean, string, string][] = [
    [isOlder(version, '6.2'), 'is too old', 'upgrade to Redis 6.2 or later, or Valkey'],
    [field('cluster_enabled') === '1', 'is in cluster mode', 'set REDIS_URL to a server that is not'],
    [field('role') === 'slave', 'is a replica', 'set REDIS_URL to its primary'],
  ];
  const fault = faults.find(([holds]) => holds);
  const eviction = field('maxmemory_policy');
  return [
    fault ? check('redis', 'fail', `${server} ${fault[1]}`, fault[2]) : check('redis', 'ok', server),
    eviction === 'noeviction'
      ? check('eviction', 'ok', 'maxmemory-policy is noeviction')
      : check(
          'eviction',
          eviction ? 'fail' : 'warn',
          `maxmemory-policy is ${eviction ?? 'not shown'}, so a full Redis may drop jobs and hosts' limits`,
          "set maxmemory-policy to noeviction in the server's configuration",
        ),
  ];
}

async function checkRedis({ redisUrl, dataDir }: Services): Promise<Check[]> {
  try {
    const connection = await RedisConnection.open(redisUrl);
    const info = await connection.use((redis) => redis.info()).finally(() => connection.close());
    return redisChecks(info, dataDir ? '' : ` at ${redisAddress(redisUrl)}`);
  } catch (error) {
    return [failed('redis', messageOf(error)), ...skipped('it needs Redis', 'eviction')];
  }
}

async function postgresChecks(store: Store, place: string): Promise<Check[]> {
  const [row] = await store.db.rows(
    `select split_part(current_setting('server_version'), ' ', 1) as version,
       (select max(version) from steadfetch.migrations) as schema,
       current_setting('transaction_read_only')::boolean as frozen,
       current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
         - (select count(*) from pg_stat_activity where datname is not null) as free`,
  );
  const { version, schema, frozen, free } = row as { version: string; schema: number; frozen: boolean; free: number };
  const server = `Postgres ${version}${place}, schema version ${schema}`;
  const room = `Postgres has ${free} free; a worker takes up to ${CONNECTIONS}`;
  return [
    frozen
      ? check('postgres', 'fail', `${server}, is read-only`, 'set DATABASE_URL to the primary')
      : check('postgres', 'ok', server),
    free < CONNECTIONS
      ? check('connections', 'warn', room, 'raise max_connections, or use PgBouncer in transaction mode')
      : check('connections', 'ok', room),
  ];
}

async function checkPostgres({ databaseUrl, dataDir }: Services): Promise<{ checks: Check[]; fleet?: Policy }> {
  let store: Store | undefined;
  try {
    store = await Store.open(databaseUrl);
    const checks = await postgresChecks(store, dataDir ? '' : ` at ${addressOf(databaseUrl)}`);
    return { checks, fleet: (await store.fleet.controls()).policy };
  } catch (error) {
    return { checks: [failed('postgres', messageOf(error)), ...skipped('it needs Postgres', 'connections')] };
  } finally {
    await store?.close();
  }
}

/** Also gives the fleet's policy, where Postgres answers. */
export async function checkServers(env: Environment): Promise<{ checks: Check[]; fleet?: Policy }> {
  let services: Services;
  try {
    services = await openServices(env);
  } catch (error) {
    const rest = skipped('it needs the services', 'redis', 'eviction', 'postgres', 'connections');
    return { checks: [failed('services', messageOf(error)), ...rest] };
  }
  const [redis, { checks, fleet }] = await Promise.all([checkRedis(services), checkPostgres(services)]);
  await services.release();
  const source = services.dataDir ? `private, in ${services.dataDir}` : 'from REDIS_URL and DATABASE_URL';
  return { checks: [check('services', 'ok', source), ...redis, ...checks], fleet };
}
