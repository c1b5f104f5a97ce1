import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { inject, onTestFinished } from 'vitest';
import { type RedisServer, startRedis } from './servers.ts';

export * from './servers.ts';

export interface FreshServices {
  env: { REDIS_URL: string; DATABASE_URL: string };
  sql<Row extends pg.QueryResultRow = pg.QueryResultRow>(text: string, params?: unknown[]): Promise<Row[]>;
  redis: RedisServer;
}

/** A connection for each statement, so that a test may end the database's sessions as it likes. */
async function query<Row extends pg.QueryResultRow>(url: string, text: string, params?: unknown[]): Promise<Row[]> {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  try {
    return (await client.query<Row>(text, params)).rows;
  } finally {
    await client.end();
  }
}

async function askSetup(what: 'postgres' | 'build'): Promise<string> {
  const response = await fetch(`${inject('setupServer')}/${what}`);
  const answer = await response.text();
  if (!response.ok) throw new Error(`the tests got no ${what}: ${answer}`);
  return answer;
}

/** The path of a file in dist/, such as `cli.js`. The first call in a run of vitest builds it. */
export async function built(name: string): Promise<string> {
  await askSetup('build');
  return fileURLToPath(new URL(`../../../dist/${name}`, import.meta.url));
}

let sharedPostgres: Promise<string> | undefined;

type Migrate = (env: FreshServices['env']) => Promise<unknown>;
const templates = new Map<Migrate, Promise<string>>();

const newName = (): string => `test_${randomBytes(8).toString('hex')}`;

/** Copying a migrated database takes a third of the processor time that creating and migrating one does. */
async function createTemplate(adminUrl: string, redisUrl: string, migrate: Migrate): Promise<string> {
  const name = newName();
  await query(adminUrl, `create database ${name}`);
  await migrate({ REDIS_URL: redisUrl, DATABASE_URL: new URL(`/${name}`, adminUrl).href });
  return name;
}

/**
 * An empty Redis and a database of the test's own, both removed when the test ends. Call it in a test or in `beforeEach`.
 * The database is empty too, or else a copy of one on which `migrate` has run. That function is called only once.
 */
export async function freshServices(migrate?: Migrate): Promise<FreshServices> {
  sharedPostgres ??= askSetup('postgres');
  const adminUrl = await sharedPostgres;
  const name = newName();
  const starting = startRedis();
  onTestFinished(async () => {
    await (await starting).stop();
    // A drop waits for a checkpoint, which the next test need not do. What is left at the end goes with the server.
    query(adminUrl, `drop database if exists ${name} with (force)`).catch(() => {});
  });
  const redis = await starting;
  if (migrate && !templates.has(migrate)) templates.set(migrate, createTemplate(adminUrl, redis.url, migrate));
  await query(adminUrl, `create database ${name} template ${migrate ? await templates.get(migrate) : 'template1'}`);
  const databaseUrl = new URL(`/${name}`, adminUrl).href;
  return {
    env: { REDIS_URL: redis.url, DATABASE_URL: databaseUrl },
    sql: (text, params) => query(databaseUrl, text, params),
    redis,
  };
}
