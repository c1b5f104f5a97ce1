import { addressOf, messageOf, ServiceError, UsageError } from '@steadfetch/core';
import pg from 'pg';
import { binaryQuery, type Pieces } from './binary-call.ts';

/** A worker's calls are batched by kind, so it never needs more than a few at once. */
const CONNECTIONS = 6;

/** Error classes that say "not now" and nothing about the statement: connection, rights, resources, shutdown, read-only. */
const UNAVAILABLE = /^(08|28|3D|53|55|57|58|25006|42501)/;
const DEADLOCK = '40P01';

const parsers = new pg.TypeOverrides();
parsers.setTypeParser(pg.types.builtins.INT8, Number);
parsers.setTypeParser(pg.types.builtins.NUMERIC, Number);

/** Postgres's text holds neither a NUL nor half a surrogate pair. */
const clean = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '\ufffd');

/** JSON whose strings Postgres can take as text. */
export function safeJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!/\\u(0000|d[89a-f])/.test(json)) return json;
  return JSON.stringify(value, (_, item: unknown) => {
    if (typeof item === 'string') return clean(item);
    if (item === null || typeof item !== 'object' || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [clean(key), inner]));
  });
}

/** A pool whose every call is one statement, so it keeps no state on a connection and works behind PgBouncer. */
export class Database {
  readonly #pool: pg.Pool;
  readonly #clients = new Set<pg.PoolClient>();
  readonly #address: string;

  constructor(url: string) {
    this.#address = addressOf(url);
    this.#pool = new pg.Pool({
      connectionString: url,
      max: CONNECTIONS,
      connectionTimeoutMillis: 10_000,
      query_timeout: 60_000,
      keepAlive: true,
      application_name: 'steadfetch',
      types: parsers,
    });
    // A broken connection also fails its query, which is where it is reported.
    this.#pool.on('error', () => {});
    this.#pool.on('connect', (client) => this.#clients.add(client.on('error', () => {})));
    this.#pool.on('remove', (client) => this.#clients.delete(client));
  }

  /** Throws `ServiceError` where Postgres is at fault, and the driver's error where the statement is. */
  rows<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.#translating(async () => (await this.#pool.query(text, values)).rows);
  }

  /** As `rows`, for large parameters. */
  binaryRows<Row>(text: string, parameters: Pieces[]): Promise<Row[]> {
    return this.#translating(async () => {
      const client = await this.#pool.connect();
      let broken = true;
      try {
        const rows = await binaryQuery<Row>(client, text, parameters);
        broken = false;
        return rows;
      } finally {
        client.release(broken);
      }
    });
  }

  async #translating<T>(query: () => Promise<T>): Promise<T> {
    for (;;) {
      if (this.#pool.ending) throw new UsageError('steadfetch has been closed; call connect() again');
      try {
        return await query();
      } catch (error) {
        const code =
          error instanceof pg.DatabaseError && !/^(FATAL|PANIC)$/.test(error.severity ?? '') ? error.code : undefined;
        if (code === DEADLOCK) continue;
        if (code && !UNAVAILABLE.test(code)) throw error;
        const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error);
        throw new ServiceError(
          `cannot use Postgres at ${this.#address}: ${cause}. Check DATABASE_URL, and that the server is up.`,
        );
      }
    }
  }

  /** The value of one of the schema's functions. */
  async call<Value = void>(name: string, ...values: unknown[]): Promise<Value> {
    const places = values.map((_, i) => `$${i + 1}`).join(', ');
    const [row] = await this.rows<{ value: Value }>(`select steadfetch.${name}(${places}) as value`, values);
    return (row as { value: Value }).value;
  }

  /** Does not wait for a server that has stopped answering. */
  async close(): Promise<void> {
    const sockets = [...this.#clients].map((client) => (client as unknown as pg.Client).connection.stream);
    const timer = setTimeout(() => {
      for (const socket of sockets) socket.destroy();
    }, 1000).unref();
    await this.#pool.end();
    timer.refresh();
  }
}
