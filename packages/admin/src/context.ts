import { hideCredentials } from '@steadfetch/config';
import type { ConnectOptions } from '@steadfetch/core';
import { type Environment, type Log, Outage, UsageError } from '@steadfetch/core';
import { GateControls, RedisConnection } from '@steadfetch/gate';
import type { Queues } from '@steadfetch/queue';
import { findChromium, openServices, type Services } from '@steadfetch/services';
import { Store } from '@steadfetch/store';
import { ArchiveAccess } from './archive.ts';
import { OperatorActions } from './controls.ts';

const LEVELS = ['fatal', 'error', 'warn', 'info', 'debug', 'trace', 'silent'];

/** Logs JSON to stderr, at `LOG_LEVEL` or else `level`. */
export async function jsonLog(env: Environment, level: string): Promise<Log> {
  const wanted = env.LOG_LEVEL?.toLowerCase() || level;
  if (!LEVELS.includes(wanted))
    throw new UsageError(`LOG_LEVEL is "${env.LOG_LEVEL}"; use one of ${LEVELS.join(', ')}`);
  const { default: pino } = await import('pino');
  return pino<never>(
    { level: wanted, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    process.stderr,
  );
}

/** Whichever logger is used, a URL in an entry must not show a parameter that is named like a credential. */
function withoutCredentials(log: Log): Log {
  const hidden = (value: unknown): unknown => {
    if (typeof value === 'string') return hideCredentials(value);
    if (Array.isArray(value)) return value.map(hidden);
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, hidden(item)]));
  };
  const at =
    (level: keyof Log) =>
    (fields: object, message: string): void =>
      log[level](hidden(fields) as object, hideCredentials(message));
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

/** The connections that one `connect()` holds. */
export class Context {
  readonly gate: GateControls;
  readonly controls: OperatorActions;
  readonly postgres: Outage;
  #queues?: Promise<Queues>;
  readonly #closing = new AbortController();

  private constructor(
    readonly env: Environment,
    readonly log: Log,
    readonly services: Services,
    readonly store: Store,
    readonly redis: RedisConnection,
    readonly archive: ArchiveAccess,
  ) {
    this.gate = new GateControls(redis, store.hosts);
    this.controls = new OperatorActions(store, this.gate);
    this.postgres = new Outage('Postgres', log);
  }

  static async open({ env = process.env, log }: ConnectOptions): Promise<Context> {
    const logger = withoutCredentials(log ?? (await jsonLog(env, 'warn')));
    const services = await openServices(env, { say: (line) => logger.info({}, line) });
    const archive = new ArchiveAccess(env);
    const [store, redis] = await Promise.allSettled([
      Store.open(services.databaseUrl, {
        readArchived: (body) => archive.read(body),
        readLarge: (location) => archive.readLarge(location),
        log: logger,
      }),
      RedisConnection.open(services.redisUrl),
    ]);
    if (store.status === 'fulfilled' && redis.status === 'fulfilled')
      return new Context(env, logger, services, store.value, redis.value, archive);
    await Promise.all([store, redis].map((opened) => opened.status === 'fulfilled' && opened.value.close()));
    await services.release();
    throw [store, redis].find((opened) => opened.status === 'rejected')?.reason;
  }

  /** Aborts when closing begins. */
  get closing(): AbortSignal {
    return this.#closing.signal;
  }

  beginClosing(): void {
    this.#closing.abort(new UsageError('steadfetch has been closed; call connect() again'));
  }

  /** BullMQ is loaded only by the commands that use it. */
  queues(): Promise<Queues> {
    this.#queues ??= import('@steadfetch/queue').then(({ Queues }) => new Queues(this.services.redisUrl));
    return this.#queues;
  }

  chromium(): string | null {
    return findChromium(this.env);
  }

  async close(): Promise<void> {
    await (await this.#queues)?.close();
    this.redis.close();
    await this.archive.close();
    await this.store.close();
    await this.services.release();
  }
}
