import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Environment, type Log, messageOf, type Outage, OutdatedError } from '@steadfetch/core';
import type { Gate } from '@steadfetch/gate';
import type { Store } from '@steadfetch/store';
import type { ArchiveOutages } from './archive-outages.ts';
import type { ControlsCache } from './controls.ts';
import type { SelfCheck } from './self-check.ts';

/** What a process has in hand. */
interface Load {
  slots: number;
  busy: number;
  /** The tickets that it is working on and that have no job in Redis. */
  jobless_tickets: number[];
}

/** A worker's side of the heartbeat. */
export interface Listener {
  load(): Load;
  /** Its queue has open runs, so the ledger may have work for it. */
  onOpenRuns(): void;
  /** Another release has replaced the database's functions, so this process can do nothing more. */
  onOutdated(error: OutdatedError): void;
}

interface Parts {
  id: string;
  queue: string | null;
  env: Environment;
  log: Log;
  store: Store;
  gate: Gate;
  controls: ControlsCache;
  selfCheck: SelfCheck;
  postgres: Outage;
  redis: Outage;
  archiveOutages: ArchiveOutages;
  draining: boolean;
}

const INTERVAL_MS = 400;
/** After this long with no heartbeat nothing new is fetched. It could not be stored, and the controls may have changed. */
const SILENCE_MS = 1900;
/** A service that has not answered a heartbeat in this time is reported as unavailable. */
const NO_ANSWER_MS = 5000;
/**
 * After Redis has lost its data, the gate stays shut until every worker has registered its requests in flight. It opens
 * after this long in any case, or a worker that cannot reach Redis would keep it shut for everyone.
 */
const AGREEMENT_MS = 10_000;

/** Tells Postgres and Redis that this process is alive, and brings back the controls. */
export class Heartbeat {
  /** Names that the fleet has resolved lately. */
  resolved: string[] = [];
  #listener?: Listener;
  #heardAt = -Infinity;
  #epoch: { name: string | null; since: number } = { name: null, since: 0 };
  #loops: Promise<unknown> = Promise.resolve();
  readonly #stop = new AbortController();

  constructor(private readonly parts: Parts) {}

  get healthy(): boolean {
    return performance.now() - this.#heardAt < SILENCE_MS && !this.parts.postgres.ongoing;
  }

  async start(listener?: Listener): Promise<void> {
    const { gate, redis, postgres } = this.parts;
    this.#listener = listener;
    await gate.client.sync();
    await this.#beat();
    this.#loops = Promise.all([
      this.#repeat(redis, () => gate.client.sync()),
      this.#repeat(postgres, () => this.#beat()),
    ]);
  }

  /** Waits up to four seconds for Postgres, and says whether it is healthy then. */
  async recovers(): Promise<boolean> {
    for (let polls = 0; !this.healthy && !this.parts.draining && polls < 40; polls++) await sleep(100);
    return this.healthy;
  }

  /** Resolves when the last heartbeat has ended. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#loops;
  }

  async #repeat(outage: Outage, beat: () => Promise<void>): Promise<void> {
    const { signal } = this.#stop;
    while (await sleep(INTERVAL_MS, true, { signal }).catch(() => false)) {
      const watchdog = setTimeout(() => outage.failed(new Error('it does not answer')), NO_ANSWER_MS).unref();
      try {
        await outage.retryUntilAvailable(beat, signal);
      } catch (error) {
        if (error instanceof OutdatedError) return this.#listener?.onOutdated(error);
        if (!signal.aborted) this.parts.log.error({ cause: messageOf(error) }, 'the heartbeat failed');
      } finally {
        clearTimeout(watchdog);
      }
    }
  }

  async #beat(): Promise<void> {
    const { id, queue, gate, store, controls, selfCheck, postgres, redis } = this.parts;
    const { epoch } = gate.client;
    const reply = await store.fleet.heartbeat({
      id,
      name: `${hostname()}:${process.pid}`,
      queue,
      epoch,
      has_proxy: Boolean(this.parts.env.PROXY_URL),
      resolved: selfCheck.resolved,
      // `status` shows this, so that a service which refuses writes is not taken for a slow host.
      outage: postgres.report() ?? redis.report(),
      archive_outages: this.parts.archiveOutages.report(),
      ...(this.#listener?.load() ?? { slots: 0, busy: 0, jobless_tickets: [] }),
    });
    await controls.update(reply);
    this.#heardAt = performance.now();
    this.resolved = reply.resolved;
    if (reply.hasRuns) this.#listener?.onOpenRuns();
    if (this.#epoch.name !== epoch) this.#epoch = { name: epoch, since: this.#heardAt };
    if (epoch && (reply.agreed || this.#heardAt - this.#epoch.since > AGREEMENT_MS)) gate.client.open(epoch);
  }
}
