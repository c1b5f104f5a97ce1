import type { UrlJob } from '@steadfetch/core';
import { type Decision, decide, HAND_BACK, type NotSent } from '@steadfetch/policy';
import type { ActiveJob, JobResult } from '@steadfetch/queue';
import type { Commit } from '@steadfetch/store';
import type { Hooks } from '../page/hooks.ts';
import type { Runtime } from '../process/runtime.ts';
import { Authenticator } from '../request/authenticator.ts';
import type { Chain } from '../request/redirects.ts';
import { RobotsFiles } from '../request/robots.ts';
import { type AttemptOutcome, makeAttempt, outcomeOfError, situationOf } from './attempt.ts';
import { commitOf, sendingCommitOf } from './commit.ts';
import type { Committer } from './committer.ts';
import { preload } from './preload.ts';
import { Task } from './task.ts';

export interface ProcessorOptions {
  hooks: Hooks;
  /** What the queue board's Retry does to a failed URL. */
  reopen(run: number, seq: number): Promise<void>;
}

/** This few jobs cannot use up a process's file descriptors. */
const FEW_JOBS = 16;
const DONE: JobResult = { type: 'done' };

/** Takes one URL's job from BullMQ to its commit, and says what BullMQ is to do with the job then. */
export class Processor {
  /** The jobs in hand, each with the epoch of Redis in which it was active. */
  readonly active = new Map<UrlJob, string | null>();
  readonly #shared: Pick<Chain, 'checkRobots' | 'send'>;
  /** A job that may be killing its workers is in hand. */
  #hasSuspect = false;

  constructor(
    private readonly runtime: Runtime,
    private readonly committer: Committer,
    private readonly options: ProcessorOptions,
  ) {
    this.#shared = { checkRobots: new RobotsFiles(runtime).check, send: new Authenticator(options.hooks.named).send };
  }

  async handle(active: ActiveJob<UrlJob>): Promise<JobResult> {
    const job = active.data;
    if (!Number.isInteger(job?.ticket))
      return { type: 'failed', message: 'not a job of the ledger; add URLs through steadfetch-intake' };
    if (active.retried) return this.options.reopen(job.run, job.seq).then(() => DONE);
    // A dead worker's jobs all count its crash. If they then run one at a time, only the guilty one goes on counting.
    const suspect = active.crashes >= 2;
    if (suspect && this.#hasSuspect) return { type: 'delayed', ms: 100 + Math.random() * 400 };
    this.#hasSuspect ||= suspect;
    this.active.set(job, this.runtime.gate.client.epoch);
    try {
      const task = await this.#load(active);
      return task instanceof Task ? await this.#process(task, active.crashes) : task;
    } catch (error) {
      if (this.runtime.aborted.aborted) return { type: 'returned' };
      throw error;
    } finally {
      this.active.delete(job);
      if (suspect) this.#hasSuspect = false;
    }
  }

  /** Reads what the job itself does not say. If the job is not to be worked on now, returns what to do with it instead. */
  async #load({ data: job, mayBeStale: restarted }: ActiveJob<UrlJob>): Promise<Task | JobResult> {
    const { runtime } = this;
    const waited = !runtime.heartbeat.healthy;
    // Another worker may be able to reach Postgres.
    if (waited && !(await runtime.heartbeat.recovers())) return { type: 'delayed', ms: 500 };
    const run = await runtime.controls.run(job.run, job.version);
    if (!run) return DONE;

    const mayBeStale = restarted || waited || job.version < run.version;
    const needsClaim = mayBeStale || job.detailed || run.options.follow || this.options.hooks.extract;
    const claim = needsClaim ? await runtime.withStore((store) => store.ledger.claim(job.ticket)) : undefined;
    if (claim === null) return DONE;
    // Its worker died between committing a backoff and delaying the job, or someone promoted it on the queue board.
    if (claim?.wait_ms && claim.wait_ms > 500) return { type: 'delayed', ms: claim.wait_ms };
    return new Task(runtime, job, run, claim, this.#shared);
  }

  async #process(task: Task, crashes: number): Promise<JobResult> {
    task.chain.beforeUnsafe = () => this.#markSending(task);
    try {
      if (this.active.size > FEW_JOBS) await preload(task);
      return await this.#conclude(task, await makeAttempt(task, crashes, this.options.hooks));
    } catch (error) {
      return await this.#conclude(task, outcomeOfError(task, error));
    } finally {
      task.context.caller.memory.free();
    }
  }

  /** Outcome, decision, commit: every job ends this way. */
  async #conclude(task: Task, outcome: AttemptOutcome): Promise<JobResult> {
    const { runtime, run, context, session } = task;
    const runMs = runtime.controls.clockOf(run);
    const decision = decide(outcome, situationOf(task, outcome), { runMs, startedMs: runMs - context.durationMs });
    if (decision.type === 'fail_host' || decision.type === 'block') await this.#applyToRun(task, outcome, decision);
    const wanted = commitOf(task, outcome, decision);
    if (wanted.evidence) this.#observe(task, wanted, wanted.evidence);
    const commit = await this.committer.commit(wanted);

    const ended = commit?.next === 'failed' || (commit?.next === 'ok' && !commit.page.links);
    if (session && (commit?.session?.interrupted || (session.isLastStep && ended)))
      runtime.transport.endSession(session.id);
    return resultOf(commit);
  }

  /** These two decisions concern more than the job's own URL. */
  async #applyToRun({ runtime, run }: Task, outcome: AttemptOutcome, decision: Decision): Promise<void> {
    if (decision.type === 'fail_host')
      await runtime.withStore((store) => store.ledger.abandon(run.id, decision.host, decision.prefix, decision.ending));
    if (outcome.type === 'host_down') await runtime.gate.abandon(outcome.host, outcome.breaker);
    if (decision.type === 'block' && (await runtime.withStore((store) => store.runs.block(run, decision.block))))
      runtime.log.warn({ run_id: run.name, reason: decision.block.reason }, 'the run is blocked');
  }

  /** Records that an unsafe request is about to leave. It is prevented if the claim is no longer this job's. */
  async #markSending(task: Task): Promise<NotSent | null> {
    if (!(await this.committer.commit(sendingCommitOf(task)))) return HAND_BACK;
    task.step++;
    task.chain.sending = true;
    return null;
  }

  #observe({ job }: Task, { layer = null, error }: Commit, evidence: NonNullable<Commit['evidence']>): void {
    const { decision, http_status: status = null, duration_ms: durationMs, bytes_received: bytes } = evidence;
    this.options.hooks.onAttempt?.({ decision, layer, status, durationMs, bytes });
    this.runtime.log.debug({ url: job.url, status, decision, error }, 'attempt');
  }
}

/** `commit` is null where the claim had moved on, so that the job has nothing left to do. */
function resultOf(commit: Commit | null): JobResult {
  if (commit?.next === 'backoff') return { type: 'delayed', ms: commit.wait_ms };
  if (commit?.next !== 'failed') return DONE;
  return { type: 'failed', message: `${commit.reason}: ${commit.error ?? 'see its last attempt'}` };
}
