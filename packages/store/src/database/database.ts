import { setTimeout as sleep } from 'node:timers/promises';
import { addressOf, UsageError } from '@steadfetch/core';
import pg from 'pg';
import { binaryQuery, type Pieces } from './binary-call.ts';
import { sqlStateOf, translate } from './errors.ts';
import { connectionOf, lacksTls } from './tls.ts';

/** A worker's calls are batched by kind, so it never needs more than a few at once. */
const CONNECTIONS = 5;

const SERIALIZATION_FAILURE = '40001';
const DEADLOCK = '40P01';
const MOST_CONFLICTS = 10;
const SCRIPT_TIMEOUT_MS = 3_600_000;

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

const placesOf = (values: unknown[]): string => values.map((_, i) => `$${i + 1}`).join(', ');

/** A pool whose every call is one statement, so it keeps no state on a connection and works behind PgBouncer. */
export class Database {
  readonly #pool: pg.Pool;
  readonly #clients = new Set<pg.PoolClient>();
  readonly #address: string;
  readonly #tls: pg.PoolConfig['ssl'];
  readonly #tlsOptional: boolean;
  /** Set once the database has shown a stricter default than read committed, which the ledger's locks rely on. */
  #setsIsolation = false;

  constructor(url: string, connections = CONNECTIONS) {
    this.#address = addressOf(url);
    const { config, tlsOptional } = connectionOf(url);
    this.#tls = config.ssl;
    this.#tlsOptional = tlsOptional;
    this.#pool = new pg.Pool({
      ...config,
      max: connections,
      connectionTimeoutMillis: 10_000,
      query_timeout: 60_000,
      keepAlive: true,
      pipeline: true,
      application_name: 'steadfetch',
      types: parsers,
    });
    // A broken connection also fails its query, which is where it is reported.
    this.#pool.on('error', () => {});
    this.#pool.on('connect', (client) => this.#clients.add(client.on('error', () => {})));
    this.#pool.on('remove', (client) => this.#clients.delete(client));
  }

  /** Throws `ServiceError` where Postgres cannot be used or refuses the statement. */
  rows<Row>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.#readCommitted(async (client) => (await client.query(text, values)).rows);
  }

  /** Calls a procedure that has the parameter `value`. It makes its own transactions, at the isolation level that it needs. */
  async procedure<Value>(name: string, parameters: (Pieces | null)[]): Promise<Value> {
    const text = `call steadfetch.${name}(${placesOf(parameters)})`;
    const [row] = await this.#withClient((client) => binaryQuery<{ value: Value }>(client, text, parameters));
    return (row as { value: Value }).value;
  }

  /** Several statements in one transaction, which may take long. */
  async script(text: string): Promise<void> {
    await this.#withClient((client) => client.query({ text, query_timeout: SCRIPT_TIMEOUT_MS } as pg.QueryConfig));
  }

  async #connect(): Promise<pg.PoolClient> {
    try {
      return await this.#pool.connect();
    } catch (error) {
      if (!this.#tlsOptional || !lacksTls(error)) throw error;
      this.#pool.options.ssl = false;
      return this.#pool.connect().catch((plainError) => {
        // A server that refuses both may want TLS once it is mended.
        this.#pool.options.ssl = this.#tls;
        throw plainError;
      });
    }
  }

  #readCommitted<T>(query: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    return this.#withClient(async (client) => {
      if (!this.#setsIsolation) return query(client);
      // The three are sent together, so the transaction never waits for this process.
      const [, value] = await Promise.all([
        client.query('begin isolation level read committed'),
        query(client),
        client.query('commit'),
      ]);
      return value;
    });
  }

  async #withClient<T>(use: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    for (let conflicts = 0; ; conflicts++) {
      if (this.#pool.ending) throw new UsageError('steadfetch has been closed; call connect() again');
      let client: pg.PoolClient | undefined;
      try {
        client = await this.#connect();
        const value = await use(client);
        client.release();
        return value;
      } catch (error) {
        // The connection is closed, since after a failover it may lead to a standby.
        client?.release(true);
        const state = sqlStateOf(error);
        this.#setsIsolation ||= state === SERIALIZATION_FAILURE;
        if ((state !== SERIALIZATION_FAILURE && state !== DEADLOCK) || conflicts === MOST_CONFLICTS)
          throw translate(error, this.#address);
        await sleep(Math.random() * 10 * conflicts);
      }
    }
  }

  /** The value of one of the schema's functions. */
  async call<Value = void>(name: string, ...values: unknown[]): Promise<Value> {
    const [row] = await this.rows<{ value: Value }>(`select steadfetch.${name}(${placesOf(values)}) as value`, values);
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
