import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Archives } from '@steadfetch/archive';
import { type Environment, type Log, Outage, within } from '@steadfetch/core';
import { Gate, type RedisConnection } from '@steadfetch/gate';
import type { Store } from '@steadfetch/store';
import { Browser, Transport } from '@steadfetch/transport';
import { ArchiveOutages } from './archive-outages.ts';
import { ControlsCache } from './controls.ts';
import { Exits } from './exits.ts';
import { Heartbeat } from './heartbeat.ts';
import { BodyMemory } from './memory.ts';
import { SelfCheck } from './self-check.ts';

export interface Connections {
  store: Store;
  redis: RedisConnection;
  env: Environment;
  log: Log;
  archive: { open(): Promise<Archives> };
  chromium(): string | null;
}

/** What every request of one process shares. */
export class Runtime {
  readonly id = randomBytes(6).toString('hex');
  readonly store: Store;
  readonly env: Environment;
  readonly log: Log;
  readonly postgres: Outage;
  readonly redis: Outage;
  readonly archives: () => Promise<Archives>;
  readonly archiveOutages: ArchiveOutages;
  readonly gate: Gate;
  readonly controls: ControlsCache;
  readonly heartbeat: Heartbeat;
  readonly exits: Exits;
  readonly selfCheck: SelfCheck;
  readonly browser: Browser;
  readonly transport: Transport;
  readonly memory = new BodyMemory();
  /** The process is stopping, and begins no new URL. */
  draining = false;
  readonly #aborting = new AbortController();
  readonly #closing = new AbortController();

  /** `queue` is the one whose jobs this process takes. A producer takes none. */
  constructor(
    connections: Connections,
    readonly queue: string | null,
  ) {
    const { store, redis, log, env } = connections;
    setMaxListeners(0, this.aborted);
    this.store = store;
    this.env = env;
    this.log = log;
    this.postgres = new Outage('Postgres', log);
    this.redis = new Outage('Redis', log);
    this.gate = new Gate({
      redis,
      worker: this.id,
      outage: this.redis,
      signal: this.aborted,
      store: {
        recall: (names) => this.withStore(() => store.hosts.recall(names)),
        remember: (note) => this.withStore(() => store.hosts.remember(note)),
      },
    });
    this.controls = new ControlsCache(env, (seen, also) => this.withStore(() => store.fleet.controls(seen, also)));
    this.archives = () => connections.archive.open();
    this.archiveOutages = new ArchiveOutages(log, this.controls);
    this.exits = new Exits(env, this.controls);
    this.transport = new Transport({ dns: { servers: env.STEADFETCH_DNS } });
    this.selfCheck = new SelfCheck(log, this.transport.names, () => this.heartbeat.resolved);
    this.heartbeat = new Heartbeat(this);
    this.browser = new Browser(() => connections.chromium(), connections.env);
  }

  /** Aborting ends the requests in flight, and the waiting for Redis. */
  get aborted(): AbortSignal {
    return this.#aborting.signal;
  }

  abort(): void {
    this.#aborting.abort();
  }

  /** Calls Postgres. During an outage the call is repeated until it works, or until this process closes. */
  withStore<T>(call: (store: Store) => Promise<T>): Promise<T> {
    return this.postgres.retryUntilAvailable(() => call(this.store), this.#closing.signal);
  }

  async close(): Promise<void> {
    this.abort();
    this.#closing.abort();
    const leaving = this.heartbeat.stop().then(() => this.store.fleet.leave(this.id));
    this.gate.close();
    await Promise.all([within(2000, leaving), this.transport.close(), this.browser.close()]);
  }
}
