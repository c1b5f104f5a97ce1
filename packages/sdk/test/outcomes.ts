// The library loads the worker on first use, and compiling it should not count against a test's time.
import '@steadfetch/worker';
import type { Run } from '../src/index.ts';
import { collect } from './harness.ts';

/** Each URL's reason, or `ok` or `pending`, in input order. */
export const endings = async (run: Run): Promise<string[]> =>
  (await collect(run.results())).map(({ state, reason }) => reason ?? state);

/** How many attempts each URL was charged. */
export const attemptsOf = async (run: Run): Promise<number[]> =>
  (await collect(run.results())).map(({ attempts }) => attempts);

export const times = <T>(count: number, value: T): T[] => Array.from({ length: count }, () => value);

export const moved = (location: string, status = 302, headers = {}) => ({ status, headers: { location, ...headers } });

/** How a policy names an environment variable. */
export const variable = (name: string): string => `\${${name}}`;

/** Every row of every table, and the log, as text. */
export async function everythingKept({ sql, logs }) {
  const tables = await sql("select tablename from pg_tables where schemaname = 'steadfetch'");
  const rows = await Promise.all(tables.map(({ tablename }) => sql(`select t::text from steadfetch.${tablename} t`)));
  return JSON.stringify([rows, logs]);
}
