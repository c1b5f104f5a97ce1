import { randomBytes } from 'node:crypto';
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

async function sharedPostgresUrl(): Promise<string> {
  const response = await fetch(inject('postgresStarter'));
  const answer = await response.text();
  if (!response.ok) throw new Error(`the tests' Postgres did not start: ${answer}`);
  return answer;
}

/** An empty database and an empty Redis, both removed when the test ends. Call it in a test or in `beforeEach`. */
export async function freshServices(): Promise<FreshServices> {
  const name = `test_${randomBytes(8).toString('hex')}`;
  const adminUrl = await sharedPostgresUrl();
  const starting = startRedis();
  onTestFinished(async () => {
    await (await starting).stop();
    await query(adminUrl, `drop database if exists ${name} with (force)`);
  });
  const [redis] = await Promise.all([starting, query(adminUrl, `create database ${name}`)]);
  const databaseUrl = new URL(`/${name}`, adminUrl).href;
  return {
    env: { REDIS_URL: redis.url, DATABASE_URL: databaseUrl },
    sql: (text, params) => query(databaseUrl, text, params),
    redis,
  };
}
