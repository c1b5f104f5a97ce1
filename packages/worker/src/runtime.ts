import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { type Environment, type Log, Outage, type Work, within } from '@steadfetch/core';
import { Gate, type Link } from '@steadfetch/gate';
import type { Store } from '@steadfetch/store';
import { Browser, Transport } from '@steadfetch/transport';
import { Exits } from './exits.ts';
import { BodyMemory } from './memory.ts';
import { type Load, Pulse } from './pulse.ts';
import { RobotsFiles } from './robots.ts';
import { SelfCheck } from './self-check.ts';
import { View } from './view.ts';

export interface Connections {
  store: Store;
  link: Link;
  env: Environment;
  log: Log;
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
  readonly gate: Gate;
  readonly view: View;
  readonly pulse: Pulse;
  readonly exits: Exits;
  readonly robots: RobotsFiles;
  readonly selfCheck: SelfCheck;
  readonly browser: Browser;
  readonly transport = new Transport();
  readonly memory = new BodyMemory();
  /** The process is stopping, and begins no new URL. */
  draining = false;
  readonly #aborting = new AbortController();
  readonly #closing = new AbortController();

  constructor(connections: Connections, load: () => Load, onWork: (work: Work) => void) {
    const { store, link, log } = connections;
    setMaxListeners(0, this.aborted);
    this.store = store;
    this.env = connections.env;
    this.log = log;
    this.postgres = new Outage('Postgres', log);
    this.redis = new Outage('Redis', log);
    this.gate = new Gate({
      link,
      worker: this.id,
      outage: this.redis,
      signal: this.aborted,
      archive: {
        recall: (names) => this.patiently(() => store.hosts.recall(names)),
        remember: (note) => this.patiently(() => store.hosts.remember(note)),
      },
    });
    this.view = new View((seen, also) => this.patiently(() => store.fleet.controls(seen, also)));
    this.pulse = new Pulse(this, load, onWork);
    this.exits = new Exits(this);
    this.robots = new RobotsFiles(this);
    this.selfCheck = new SelfCheck(log, () => this.pulse.resolved);
    this.browser = new Browser(() => connections.chromium());
  }

  /** Ends the requests in flight, and the waiting for Redis. */
  get aborted(): AbortSignal {
    return this.#aborting.signal;
  }

  abort(): void {
    this.#aborting.abort();
  }

  /** Makes a call to Postgres, through any outage until this process closes. */
  patiently<T>(call: () => Promise<T>): Promise<T> {
    return this.postgres.outlast(call, this.#closing.signal);
  }

  async close(): Promise<void> {
    this.abort();
    this.#closing.abort();
    const leaving = this.pulse.stop().then(() => this.store.fleet.leave(this.id));
    this.gate.close();
    await Promise.all([within(2000, leaving), this.transport.close(), this.browser.close()]);
  }
}
