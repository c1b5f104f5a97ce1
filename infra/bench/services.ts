import { execFileSync } from 'node:child_process';
import pg from 'pg';
import { startPostgres, startRedis } from '../../packages/testkit/src/servers.ts';
import { cpuSecondsOf, type Launch, parentOf } from './processes.ts';
import { copyBuild } from './product.ts';

const CLI = copyBuild().cli;

export interface Services {
  env: { DATABASE_URL: string; REDIS_URL: string };
  steadfetch(args: string[], nodeFlags?: string[]): Launch;
  /** The first row of the last statement. */
  sql<Row extends pg.QueryResultRow>(text: string): Promise<Row>;
  redisInfo(field: string): Promise<number>;
  cpuSeconds(): { postgres: number; redis: number };
}

/** A new Postgres, with fsync and synchronous commits, and a new Redis, so that no entrant inherits another's upkeep. */
export async function withServices<T>(use: (services: Services) => Promise<T>): Promise<T> {
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  const client = new pg.Client(postgres.url);
  try {
    await client.connect();
    const env = { DATABASE_URL: postgres.url, REDIS_URL: redis.url };
    const sql: Services['sql'] = async (text) => [await client.query(text)].flat().at(-1)?.rows[0];
    const redisInfo: Services['redisInfo'] = async (field) =>
      Number(new RegExp(`^${field}:(.*)`, 'm').exec(String(await redis.command('INFO')))?.[1]);
    const postmaster = parentOf((await sql<{ pid: number }>('select pg_backend_pid() as pid')).pid);
    const redisPid = await redisInfo('process_id');
    // Otherwise the first commits would wait for earlier files to reach the disk.
    execFileSync('sync');
    return await use({
      env,
      steadfetch: (args, nodeFlags = []) => ({ command: [process.execPath, ...nodeFlags, CLI, ...args], env }),
      sql,
      redisInfo,
      cpuSeconds: () => ({ postgres: cpuSecondsOf(postmaster), redis: cpuSecondsOf(redisPid) }),
    });
  } finally {
    await client.end();
    await Promise.all([postgres.stop(), redis.stop()]);
  }
}
