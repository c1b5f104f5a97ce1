import { batched, type Outage } from '@steadfetch/core';
import type { Link } from './link.ts';
import type { Op } from './protocol.ts';
import { type Archive, runScript, seedsFor } from './script.ts';

interface Call {
  op: Op;
  seeds?: Record<string, object>;
}

export interface ChannelOptions {
  link: Link;
  archive: Archive;
  worker: string;
  outage: Outage;
  /** Ends the waiting for Redis. */
  signal: AbortSignal;
  /** The ops that register this worker's requests in flight. */
  inFlight(): Op[];
}

const CLOSED = { closed: true } as const;

/**
 * Carries one worker's ops to the script, in batches, through outages and from one life of Redis to the next.
 * In a new life nothing is admitted until `open` says that every worker has registered what it has in flight.
 */
export class Channel {
  /** The life of Redis in which this worker has registered its requests. */
  epoch: string | null = null;
  #openIn: string | null = null;
  #batches = 0;
  #syncing: Promise<void> | null = null;

  constructor(private readonly options: ChannelOptions) {}

  get isOpen(): boolean {
    return this.epoch !== null && this.#openIn === this.epoch;
  }

  open(epoch: string): void {
    this.#openIn = epoch;
  }

  /** Finds out whether Redis is in a new life, and if so registers in it. */
  sync(): Promise<void> {
    this.#syncing ??= this.#register().finally(() => (this.#syncing = null));
    return this.#syncing;
  }

  /** With `durable`, it settles only when what the op changed is in the archive. */
  async send<Reply>(op: Op, durable = false): Promise<Reply | typeof CLOSED> {
    for (let seeds: Call['seeds']; ; seeds = await this.#seeds(op)) {
      const { reply, archived } = await this.#batch({ op, seeds });
      if ('unknown' in reply) continue;
      if (durable) await archived;
      return reply as Reply;
    }
  }

  readonly #seeds = batched(async (ops: Op[]) => {
    const seeds = await seedsFor(this.options.archive, ops);
    return ops.map(({ terms: { name, gate } }) => ({ [name]: seeds[name] as object, [gate]: seeds[gate] as object }));
  });

  readonly #batch = batched((calls: Call[]) => {
    const batch = ++this.#batches;
    // A batch that is sent again in the same epoch must hold the same ops, because it may get its first reply.
    const openIn = this.#openIn;
    return this.options.outage.retryUntilAvailable(() => this.#run(calls, batch, openIn), this.options.signal);
  }, 500);

  async #run(
    calls: Call[],
    batch: number,
    openIn: string | null,
  ): Promise<{ reply: object; archived?: Promise<unknown> }[]> {
    const { link, archive, worker } = this.options;
    for (; ; await this.sync()) {
      const { epoch } = this;
      if (epoch === null) continue;
      const passes = (call: Call): boolean => call.op.op !== 'ask' || openIn === epoch;
      const sent = calls.filter(passes);
      const seeds = Object.assign({}, ...sent.map((call) => call.seeds));
      const ran = await runScript(link, archive, { epoch, worker, batch, seeds, ops: sent.map((call) => call.op) });
      let next = 0;
      if (ran)
        return calls.map((call) =>
          passes(call) ? { reply: ran.replies[next++] as object, archived: ran.archived } : { reply: CLOSED },
        );
    }
  }

  async #register(): Promise<void> {
    const { link, archive, worker, inFlight } = this.options;
    for (let epoch = await link.epoch(); epoch !== this.epoch; epoch = await link.epoch()) {
      const earlier = inFlight();
      const seeds = earlier.length > 0 ? await seedsFor(archive, earlier) : {};
      // Some may have ended while their seeds were read.
      if (await runScript(link, archive, { epoch, worker, seeds, ops: inFlight() })) this.epoch = epoch;
    }
  }
}
