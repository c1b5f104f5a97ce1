import { messageOf, RefusedError, ServiceError } from '@steadfetch/core';
import pg from 'pg';
import { tlsFix } from './tls.ts';

/** Errors that say nothing about the statement, by their SQLSTATE, each with its fix. The first match applies. */
const OUTAGES: [RegExp, string][] = [
  [/^53100/, 'Give it more disk, or free some with `steadfetch prune`.'],
  [/^25006/, 'Check that DATABASE_URL names the primary, and that the database is not read-only.'],
  [/^42501/, "Give DATABASE_URL's user its rights on the schema steadfetch."],
  [/^(40|55)/, 'Look in pg_stat_activity for another session that uses its tables.'],
  // 53400 is a limit on one statement, such as temp_file_limit.
  [/^(08|28|3D|53(?!400)|57P|58|$)/, 'Check DATABASE_URL, and that the server is up.'],
];

/** The SQLSTATE of a statement that failed, or '' where the connection did. */
export const sqlStateOf = (error: unknown): string =>
  (error instanceof pg.DatabaseError && !/^(FATAL|PANIC)$/.test(error.severity ?? '') && error.code) || '';

/** Turns the driver's error into a `ServiceError`, which is a `RefusedError` where this statement may be the cause. */
export function translate(error: unknown, address: string): ServiceError {
  const words = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const state = sqlStateOf(error);
  const fix = (state === '' && tlsFix(words)) || OUTAGES.find(([states]) => states.test(state))?.[1];
  if (!fix) {
    return new RefusedError(
      `Postgres at ${address} refused a statement: ${words}. Check the triggers and constraints in the schema steadfetch, statement_timeout and temp_file_limit.`,
      words,
    );
  }
  // The driver's error may quote a row, and so a credential. Only its code is kept.
  return new ServiceError(`cannot use Postgres at ${address}: ${words}. ${fix}`, { cause: state });
}
