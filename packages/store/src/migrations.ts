import { ServiceError } from '@steadfetch/core';
import type { Database } from './database.ts';
import add from './sql/1/add.sql?raw';
import books from './sql/1/books.sql?raw';
import claim from './sql/1/claim.sql?raw';
import commit from './sql/1/commit.sql?raw';
import controls from './sql/1/controls.sql?raw';
import end from './sql/1/end.sql?raw';
import plans from './sql/1/plans.sql?raw';
import tables from './sql/1/tables.sql?raw';
import upkeep from './sql/1/upkeep.sql?raw';
import views from './sql/1/views.sql?raw';

/** The scripts of each version, from 1. A released version is never edited: a change is a new one. */
const MIGRATIONS = [[tables, views, books, claim, add, commit, end, controls, upkeep, plans]];

const SCHEMA_VERSION = MIGRATIONS.length;

async function versionOf(db: Database): Promise<number> {
  const [found] = await db.rows("select from pg_tables where schemaname = 'steadfetch' and tablename = 'migrations'");
  if (!found) return 0;
  const [row] = await db.rows<{ version: number }>('select max(version) as version from steadfetch.migrations');
  return row?.version ?? 0;
}

/**
 * One transaction in one message, under a lock that ends with it. A migration library would hold a session lock across
 * several round trips, which a pooler in transaction mode breaks.
 */
const script = (version: number, parts: string[]): string => `
  select pg_advisory_xact_lock(hashtext('steadfetch.migrations'), 0);
  do $migration$ begin
    if not exists (select from pg_namespace where nspname = 'steadfetch') then create schema steadfetch; end if;
    create table if not exists steadfetch.migrations (version int primary key, applied_at timestamptz default now());
    insert into steadfetch.migrations values (${version}) on conflict do nothing;
    if found then execute $script$${parts.join('\n')}$script$; end if;
  end $migration$`;

/** Brings the schema up to date. Any number of processes may do so at once. */
export async function migrate(db: Database): Promise<void> {
  const found = await versionOf(db);
  if (found > SCHEMA_VERSION) {
    throw new ServiceError(
      `the database has schema version ${found}, from a newer steadfetch; this one knows ${SCHEMA_VERSION}. Nothing was changed. Upgrade steadfetch here.`,
    );
  }
  if (found === 0) await checkServer(db);
  for (const [i, parts] of MIGRATIONS.entries()) if (i >= found) await db.rows(script(i + 1, parts));
}

async function checkServer(db: Database): Promise<void> {
  const [server] = await db.rows<{ major: number; encoding: string }>(
    "select current_setting('server_version_num')::int / 10000 as major, current_setting('server_encoding') as encoding",
  );
  if (!server) return;
  if (server.major < 14)
    throw new ServiceError(`DATABASE_URL names Postgres ${server.major}; steadfetch needs 14 or newer.`);
  if (server.encoding !== 'UTF8') {
    throw new ServiceError(
      `DATABASE_URL names a database in ${server.encoding}, which cannot hold every page. Make one with: createdb -E UTF8 -T template0 NAME`,
    );
  }
}
