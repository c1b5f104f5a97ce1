import { randomUUID } from 'node:crypto';
import { messageOf, redisAddress, redisOptions, ServiceError } from '@steadfetch/core';
import { Redis } from 'ioredis';
import { explain, sentinelProblem } from './connection-advice.ts';
import breaker from './lua/breaker.lua?raw';
import domain from './lua/domain.lua?raw';
import epoch from './lua/epoch.lua?raw';
import exits from './lua/exits.lua?raw';
import limits from './lua/limits.lua?raw';
import main from './lua/main.lua?raw';
import quota from './lua/quota.lua?raw';
import state from './lua/state.lua?raw';

const EPOCH = 'steadfetch:epoch';
export const EXITS = 'steadfetch:exits';

interface Scripts {
  gate(epochKey: string, exitsKey: string, input: string): Promise<string>;
  epoch(epochKey: string, server: string, name: string): Promise<string>;
}

/** The gate's connection to Redis. While it is down commands fail, because a queued one could reach a restarted server. */
export class RedisConnection {
  readonly #redis: Redis & Scripts;
  readonly #address: string;
  #lastError: unknown;
  readonly #sentinelProblems = new Set<string>();
  #opened = false;
  /** The server's run_id, or null until it has been read on this connection. */
  #server: string | null = null;

  private constructor(url: string) {
    this.#address = redisAddress(url);
    this.#redis = new Redis({
      lazyConnect: true,
      enableOfflineQueue: false,
      autoResendUnfulfilledCommands: false,
      maxRetriesPerRequest: 0,
      commandTimeout: 5000,
      connectTimeout: 5000,
      disconnectTimeout: 100,
      keepAlive: 10_000,
      retryStrategy: () => 200,
      // A replica answers READONLY after a failover, and a new connection finds the new primary.
      reconnectOnError: (error) => error.message.includes('READONLY'),
      scripts: {
        gate: { numberOfKeys: 2, lua: [state, breaker, exits, quota, limits, domain, main].join('\n') },
        epoch: { numberOfKeys: 1, lua: epoch },
      },
      ...redisOptions(url),
      // At the start, sentinels that do not answer are an error to report. Later they are an outage to wait out.
      sentinelRetryStrategy: () => (this.#opened ? 200 : null),
    }) as Redis & Scripts;
    this.#redis.on('error', (error) => (this.#lastError = error));
    this.#redis.on('sentinelError', (error: Error) => this.#sentinelProblems.add(sentinelProblem(error)));
    this.#redis.on('ready', () => this.#sentinelProblems.clear());
    this.#redis.on('close', () => (this.#server = null));
  }

  static async open(url: string): Promise<RedisConnection> {
    const connection = new RedisConnection(url);
    try {
      await connection.use((redis) => redis.connect().then(() => redis.select(redis.options.db ?? 0)));
    } catch (error) {
      connection.close();
      throw error;
    }
    connection.#opened = true;
    return connection;
  }

  /** Throws `ServiceError` where Redis is at fault. A fault in a script is a bug, and is thrown as it is. */
  async use<T>(command: (redis: Redis) => Promise<T>): Promise<T> {
    try {
      return await command(this.#redis);
    } catch (error) {
      if (/^ERR .*user_script/.test(messageOf(error)) && !/OOM|READONLY|MISCONF/.test(messageOf(error))) throw error;
      const cause = this.#redis.status === 'ready' ? error : (this.#lastError ?? error);
      throw new ServiceError(`cannot use Redis at ${this.#address}: ${explain(cause, this.#sentinelProblems)}`);
    }
  }

  /** The id of the present epoch, which changes whenever Redis may have lost data. */
  async epoch(): Promise<string> {
    const server = this.#server ?? /run_id:(\w+)/.exec(await this.use((redis) => redis.info('server')))?.[1] ?? '';
    const id = await this.use(() => this.#redis.epoch(EPOCH, server, randomUUID().slice(0, 8)));
    this.#server = server;
    return id;
  }

  /** Resolves to null, with nothing done, if the input's epoch may have ended. */
  async runGate(input: object): Promise<string | null> {
    if (this.#server === null) return null;
    const reply = await this.use(() => this.#redis.gate(EPOCH, EXITS, JSON.stringify(input)));
    return reply === 'stale' ? null : reply;
  }

  /** Listens on a connection of its own, which the returned function closes. A message may be lost. */
  subscribe(channel: string, listener: (message: string) => void): () => void {
    const redis = this.#redis.duplicate({ lazyConnect: false, autoResubscribe: false, commandTimeout: undefined });
    redis.on('error', () => {}).on('message', (_, message: string) => listener(message));
    redis.on('ready', () => redis.subscribe(channel).catch(() => {}));
    return () => redis.disconnect();
  }

  close(): void {
    this.#redis.disconnect();
  }
}
