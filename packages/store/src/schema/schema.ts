import { createHash } from 'node:crypto';
import { type Log, RefusedError, ServiceError, VERSION } from '@steadfetch/core';
import pg from 'pg';
import type { Database } from '../database/database.ts';
import { MIGRATIONS } from '../migrations/index.ts';
import { convert } from './conversion.ts';
import install from './install.sql?raw';
import { ROUTINES } from './routines.ts';

const RELEASE = `{${VERSION.split(/\D/, 3)}}`;

/** Identifies this build's functions. A worker sends it with each heartbeat. */
export const CHECKSUM: string = createHash('sha256').update(ROUTINES).digest('hex');

const LOCK_NOT_AVAILABLE = '55P03';
/** A try that finds the tables in use takes about five seconds. */
const MOST_TRIES = 6;

function installScript(): string {
  const literal = pg.escapeLiteral;
  const array = (items: string[]): string => `array[${items.map(literal)}]`;
  const names = ROUTINES.match(/(?<=^create (?:or replace )?(?:function|procedure|type) steadfetch\.)\w+/gm) ?? [];
  const values: Record<string, string> = {
    migrations: array(MIGRATIONS),
    functions: literal(ROUTINES),
    names: array(names),
    checksum: literal(CHECKSUM),
    release: `${literal(RELEASE)}::int[]`,
  };
  const body = install.replace(/(?<![:\w]):(\w+)/g, (text, name) => values[name] ?? text);
  return `set transaction isolation level read committed; set local statement_timeout = 0; do $install$${body}$install$`;
}

async function versionOf(db: Database): Promise<number> {
  const [found] = await db.rows("select from pg_tables where schemaname = 'steadfetch' and tablename = 'migrations'");
  if (!found) return 0;
  const [row] = await db.rows<{ version: number }>('select max(version) as version from steadfetch.migrations');
  return row?.version ?? 0;
}

/** Throws if a later release has upgraded the database. */
async function isCurrent(db: Database): Promise<boolean> {
  const newer = (what: string, ours: string | number): Error =>
    new ServiceError(
      `the database has ${what}, from a newer steadfetch; this one knows ${ours}. Nothing was changed. Upgrade steadfetch here.`,
    );
  const version = await versionOf(db);
  if (version > MIGRATIONS.length) throw newer(`schema version ${version}`, MIGRATIONS.length);
  if (version === 0) await checkServer(db);
  if (version < MIGRATIONS.length) return false;
  const [other] = await db.rows<{ release: number[]; later: boolean }>(
    'select release, release > $1 as later from steadfetch.functions where checksum <> $2',
    [RELEASE, CHECKSUM],
  );
  if (other?.later) throw newer(`the functions of ${other.release.join('.')}`, VERSION);
  return !other;
}

/** Runs the migrations and installs the functions, where that is needed. Any number of processes may do so at once. */
export async function migrate(db: Database, log: Log): Promise<void> {
  for (let tries = 1; !(await isCurrent(db)); tries++) {
    await db.script(installScript()).catch((error: Error) => {
      if (error instanceof RefusedError)
        throw new ServiceError(`the schema cannot be upgraded, and nothing was lost: ${error.refusal}.`);
      if (error.cause !== LOCK_NOT_AVAILABLE) throw error;
      if (tries < MOST_TRIES) return;
      throw new ServiceError(
        'the schema cannot be upgraded while a long query or a backup reads its tables. Nothing was changed. Try again when that has ended; pg_stat_activity shows it.',
      );
    });
    await convert(db, log);
  }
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
