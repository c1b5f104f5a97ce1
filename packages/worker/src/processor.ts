import { messageOf, UnusableError, type UrlJob } from '@steadfetch/core';
import type { Disposal, Taken } from '@steadfetch/queue';
import type { Entry } from '@steadfetch/store';
import { Attempt } from './attempt.ts';
import type { Committer } from './committer.ts';
import { concludeHalted } from './conclusion.ts';
import { Halt, handBack, type Stoppage } from './halt.ts';
import type { Hooks } from './hooks.ts';
import { preload } from './preload.ts';
import type { Runtime } from './runtime.ts';
import { MOST_CRASHES } from './stoppages.ts';
import { type Conclusion, residueOf, Task } from './task.ts';

/** So few cannot use up a process's file descriptors. */
const FEW_JOBS = 16;
const DONE: Disposal = { type: 'done' };

const fails = (reason: 'worker_crashed' | 'unsafe_to_retry' | 'bad_response', error: string): Stoppage => ({
  type: 'end',
  state: 'failed',
  ending: { reason, layer: null, error },
});

function disposalOf(entry: Entry | null): Disposal {
  if (entry?.next === 'backoff') return { type: 'delayed', ms: entry.wait_ms ?? 0 };
  if (entry?.next === 'failed')
    return { type: 'failed', message: `${entry.reason}: ${entry.error ?? 'see its last attempt'}` };
  return DONE;
}

/** Takes one URL's job from BullMQ to a commit, and says what BullMQ is to do with it then. */
export class Processor {
  /** The jobs in hand, each with the life of Redis in which it was taken. */
  readonly active = new Map<UrlJob, string | null>();
  /** A job that may be killing its workers is in hand. */
  #suspect = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly committer: Committer,
    private readonly options: { queue: string; hooks: Hooks; reopen(run: number, seq: number): Promise<void> },
  ) {}

  async handle(taken: Taken<UrlJob>): Promise<Disposal> {
    const job = taken.data;
    if (!Number.isInteger(job?.ticket))
      return { type: 'failed', message: 'not a job of the ledger; add URLs through steadfetch-intake' };
    if (taken.retried) return this.options.reopen(job.run, job.seq).then(() => DONE);
    // A dead worker's jobs all count its crash. Taken one at a time, only the one that caused it goes on counting.
    const suspect = taken.crashes >= 2;
    if (suspect && this.#suspect) return { type: 'delayed', ms: 100 + Math.random() * 400 };
    this.#suspect ||= suspect;
    this.active.set(job, this.runtime.gate.channel.epoch);
    try {
      return await this.#work(taken);
    } catch (error) {
      if (this.runtime.aborted.aborted) return { type: 'returned' };
      throw error;
    } finally {
      this.active.delete(job);
      if (suspect) this.#suspect = false;
    }
  }

  async #work({ data: job, again, crashes }: Taken<UrlJob>): Promise<Disposal> {
    const { runtime, committer, options } = this;
    const waited = !runtime.pulse.healthy;
    // Another worker may be able to reach Postgres.
    if (waited && !(await runtime.pulse.recovers())) return { type: 'delayed', ms: 500 };
    const run = await runtime.view.run(job.run, job.version);
    if (!run) return DONE;

    const doubtful = again || waited || job.version < run.version;
    const needsClaim = doubtful || job.detailed || run.options.follow || options.hooks.extract;
    const claim = needsClaim ? await runtime.patiently(() => runtime.store.ledger.claim(job.ticket)) : undefined;
    if (claim === null) return DONE;
    // Its worker died between committing a backoff and delaying the job, or the board promoted it.
    if (claim?.wait_ms && claim.wait_ms > 500) return { type: 'delayed', ms: claim.wait_ms };

    const task = new Task(runtime, job, run, claim);
    try {
      const conclusion = await this.#conclude(task, crashes);
      const { session } = task;
      const entry = await committer.commit(conclusion);
      const ended = entry?.next === 'ok' || entry?.next === 'failed';
      if (session && (entry?.interrupted || (session.last && ended && !entry.links)))
        runtime.transport.endSession(session.id);
      return disposalOf(entry);
    } finally {
      task.bodies.free();
    }
  }

  async #conclude(task: Task, crashes: number): Promise<Conclusion> {
    const { options } = this;
    try {
      if (task.memory.sending) {
        throw new Halt(
          fails('unsafe_to_retry', 'its worker stopped while the request was on its way, and it may have arrived'),
        );
      }
      if (crashes >= MOST_CRASHES)
        throw new Halt(fails('worker_crashed', `${crashes} workers died while they held this URL`));
      if (task.run.queue !== options.queue || task.run.state !== 'running') throw handBack();
      if (this.active.size > FEW_JOBS) await preload(task);
      return await new Attempt(task, options.hooks, (sending) => this.#markSending(sending)).run();
    } catch (error) {
      return { entry: await concludeHalted(task, this.#stoppageOf(error, task)) };
    }
  }

  #stoppageOf(error: unknown, task: Task): Stoppage {
    if (error instanceof Halt) return error.stoppage;
    if (error instanceof UnusableError) return { type: 'block', block: { cause: 'unusable', reason: error.message } };
    if (this.runtime.aborted.aborted) return { type: 'wait' };
    // A fault of ours that this page brings out would come again on every try, so the URL ends with it.
    this.runtime.log.error({ url: task.job.url, err: error }, 'a URL could not be handled');
    return fails('bad_response', `steadfetch could not handle this page: ${messageOf(error)}`);
  }

  async #markSending(task: Task): Promise<void> {
    const memory = { ...task.memory, sending: true };
    const entry: Entry = {
      id: task.job.ticket,
      at_step: task.step,
      next: 'sending',
      memory: JSON.stringify(memory),
      residue: residueOf(memory.hop, true),
    };
    if (!(await this.committer.commit({ entry }))) throw handBack();
    task.step++;
    task.memory = memory;
  }
}
