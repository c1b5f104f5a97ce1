import { batched, type Outage } from '@steadfetch/core';
import type { RedisConnection } from './connection.ts';
import type { Op, SavedState } from './protocol.ts';
import { loadStates, namesOf, runScript, type StateStore } from './script.ts';

interface Call {
  op: Op;
  states?: Record<string, SavedState>;
}

export interface ClientOptions {
  redis: RedisConnection;
  store: StateStore;
  worker: string;
  outage: Outage;
  /** Aborting it makes calls fail instead of waiting for Redis. */
  signal: AbortSignal;
}

/** The reply to an `acquire` while the gate is closed. */
export const CLOSED = { closed: true } as const;

/**
 * Sends one worker's ops to the Lua script in batches, and retries through an outage.
 *
 * An epoch begins whenever Redis may have lost data. Redis then does not know what is in flight, so each worker
 * registers its permits again, and the gate stays closed until `open` says that all of them have.
 */
export class ScriptClient {
  /** The epoch in which this worker has registered its permits. */
  epoch: string | null = null;
  #openEpoch: string | null = null;
  #batches = 0;
  #syncing: Promise<void> | null = null;

  constructor(
    private readonly options: ClientOptions,
    /** Returns the ops that register this worker's permits. */
    private readonly renewals: () => Op[],
  ) {}

  get isOpen(): boolean {
    return this.epoch !== null && this.#openEpoch === this.epoch;
  }

  open(epoch: string): void {
    this.#openEpoch = epoch;
  }

  /** Reads the epoch, and registers this worker's permits if it is a new one. */
  sync(): Promise<void> {
    this.#syncing ??= this.#register().finally(() => (this.#syncing = null));
    return this.#syncing;
  }

  /** With `durable`, it resolves only once what the op changed is in Postgres. */
  async send<Reply>(op: Op, { durable = false } = {}): Promise<Reply> {
    for (let states: Call['states']; ; states = await this.#loadStates(op)) {
      const { reply, saved } = await this.#enqueue({ op, states });
      if ('needsState' in reply) continue;
      if (durable) await saved;
      return reply as Reply;
    }
  }

  readonly #loadStates = batched(async (ops: Op[]) => {
    const all = await loadStates(this.options.store, ops);
    return ops.map((op) => Object.fromEntries(namesOf(op).map((name) => [name, all[name] as object])));
  });

  readonly #enqueue = batched((calls: Call[]) => {
    // Both are fixed before the first try, because a batch that is sent again may get the reply to that try.
    const [batch, openEpoch] = [++this.#batches, this.#openEpoch];
    return this.options.outage.retryUntilAvailable(() => this.#run(calls, batch, openEpoch), this.options.signal);
  }, 500);

  async #run(
    calls: Call[],
    batch: number,
    openEpoch: string | null,
  ): Promise<{ reply: object; saved?: Promise<unknown> }[]> {
    const { redis, store, worker } = this.options;
    for (; ; await this.sync()) {
      const { epoch } = this;
      if (epoch === null) continue;
      const maySend = (call: Call): boolean => call.op.op !== 'acquire' || openEpoch === epoch;
      const sent = calls.filter(maySend);
      const saved = Object.assign({}, ...sent.map((call) => call.states));
      const result = await runScript(redis, store, { epoch, worker, batch, saved, ops: sent.map((call) => call.op) });
      if (!result) continue;
      let next = 0;
      return calls.map((call) => ({
        reply: maySend(call) ? (result.replies[next++] as object) : CLOSED,
        saved: result.saved,
      }));
    }
  }

  async #register(): Promise<void> {
    const { redis, store, worker } = this.options;
    for (let epoch = await redis.epoch(); epoch !== this.epoch; epoch = await redis.epoch()) {
      const ops = this.renewals();
      const saved = ops.length > 0 ? await loadStates(store, ops) : {};
      // The permits are listed again, because some may have been released while Postgres was read.
      if (await runScript(redis, store, { epoch, worker, saved, ops: this.renewals() })) this.epoch = epoch;
    }
  }
}
