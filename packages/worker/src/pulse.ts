import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, type Work } from '@steadfetch/core';
import type { Runtime } from './runtime.ts';

/** What the process has in hand, for its heartbeat. */
export interface Load {
  queue: string | null;
  slots: number;
  busy: number;
  /** Tickets of jobs that Redis has forgotten and this process still works on. */
  orphans: number[];
}

const TICK_MS = 400;
/** With no word from Postgres for this long, nothing new is fetched: it could not be stored, and the controls may have changed. */
const SILENCE_MS = 1900;
/** A worker that can reach Postgres and not Redis would otherwise keep the gate shut for everyone. */
const AGREEMENT_MS = 10_000;

/** Keeps one process in touch with Postgres and Redis. */
export class Pulse {
  /** Names that the fleet has resolved lately. */
  resolved: string[] = [];
  #heardAt = 0;
  #awaited: { epoch: string | null; since: number } = { epoch: null, since: 0 };
  #loops: Promise<unknown> = Promise.resolve();
  readonly #stop = new AbortController();

  constructor(
    private readonly runtime: Runtime,
    private readonly load: () => Load,
    private readonly onWork: (work: Work) => void,
  ) {}

  get healthy(): boolean {
    return performance.now() - this.#heardAt < SILENCE_MS && !this.runtime.postgres.ongoing;
  }

  async start(): Promise<void> {
    const { gate, redis, postgres } = this.runtime;
    await gate.channel.sync();
    await this.#tick();
    this.#loops = Promise.all([
      this.#repeat(redis, () => gate.channel.sync()),
      this.#repeat(postgres, () => this.#tick()),
    ]);
  }

  /** Waits a few seconds at most, and says whether it is healthy then. */
  async recovers(): Promise<boolean> {
    for (let polls = 0; !this.healthy && !this.runtime.draining && polls < 40; polls++) await sleep(100);
    return this.healthy;
  }

  /** Resolves when the last heartbeat has ended. */
  async stop(): Promise<void> {
    this.#stop.abort();
    await this.#loops;
  }

  async #repeat(outage: Runtime['redis'], beat: () => Promise<void>): Promise<void> {
    const { signal } = this.#stop;
    while (await sleep(TICK_MS, true, { signal }).catch(() => false)) {
      const watchdog = setTimeout(() => outage.failed(new Error('it does not answer')), 5000).unref();
      await outage.outlast(beat, signal).catch((error) => {
        if (!signal.aborted) this.runtime.log.error({ cause: messageOf(error) }, 'the heartbeat failed');
      });
      clearTimeout(watchdog);
    }
  }

  async #tick(): Promise<void> {
    const { id, gate, store, view, selfCheck } = this.runtime;
    const { epoch } = gate.channel;
    const name = `${hostname()}:${process.pid}`;
    const tick = await store.fleet.tick({ id, name, epoch, resolved: selfCheck.resolved, ...this.load() });
    if (tick.work) this.onWork(tick.work);
    await view.follow(tick);
    this.#heardAt = performance.now();
    this.resolved = tick.resolved;
    if (this.#awaited.epoch !== epoch) this.#awaited = { epoch, since: this.#heardAt };
    if (epoch && (tick.agreed || this.#heardAt - this.#awaited.since > AGREEMENT_MS)) gate.channel.open(epoch);
  }
}
