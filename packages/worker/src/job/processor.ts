import type { UrlJob } from '@steadfetch/core';
import { type Decision, decide, HAND_BACK, type NotSent } from '@steadfetch/policy';
import type { ActiveJob, JobResult } from '@steadfetch/queue';
import type { Commit } from '@steadfetch/store';
import { Authenticator } from '../auth/authenticator.ts';
import { type Hooks, hasParser } from '../page/hooks.ts';
import { forgetLinks, readsLinks, rememberLinks } from '../page/links.ts';
import type { Runtime } from '../process/runtime.ts';
import type { Chain } from '../request/redirects.ts';
import { RobotsFiles } from '../robots/files.ts';
import { withRecord } from './archive-record.ts';
import { type AttemptOutcome, makeAttempt, outcomeOfError, situationOf } from './attempt.ts';
import { commitOf, sendingCommitOf } from './commit.ts';
import type { Committer, TakeSuccessor } from './committer.ts';
import { preload } from './preload.ts';
import { Task } from './task.ts';

/** This few jobs cannot use up a process's file descriptors. */
const FEW_JOBS = 16;
const DONE: JobResult = { type: 'done' };
/** A job goes on with another URL only if its last took less than this. Beside a slower request, a job costs little. */
const QUICK_MS = 1000;

/** A job that ends this soon after an outage of Postgres may have waited through it. */
const FAILOVER_MS = 2000;

/** Takes one URL from its job to its commit, and says what BullMQ is to do with the job then. */
export class Processor {
  readonly #shared: Pick<Chain, 'checkRobots' | 'send'>;

  constructor(
    private readonly runtime: Runtime,
    private readonly committer: Committer,
    private readonly hooks: Hooks,
  ) {
    this.#shared = { checkRobots: new RobotsFiles(runtime).check, send: new Authenticator(hooks.named).send };
  }

  /** `busy` is how many URLs the worker has in hand. `goOn` is offered one of the URLs that this one's commit claims. */
  async process(active: ActiveJob<UrlJob>, busy: number, goOn: TakeSuccessor): Promise<JobResult> {
    const task = await this.#load(active);
    if (!(task instanceof Task)) return task;
    task.chain.beforeUnsafe = () => this.#markSending(task);
    try {
      if (busy > FEW_JOBS) await preload(task);
      return await this.#conclude(task, await makeAttempt(task, active.crashes, this.hooks), goOn);
    } catch (error) {
      return await this.#conclude(task, outcomeOfError(task, error), goOn);
    } finally {
      task.context.caller.memory.free();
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
    const needsClaim = mayBeStale || job.detailed || readsLinks(run) || hasParser(run);
    const claim = needsClaim ? await runtime.withStore((store) => store.ledger.claim(job.ticket)) : undefined;
    if (claim === null) return DONE;
    // Its worker died between committing a backoff and delaying the job, or someone promoted it on the queue board.
    if (claim?.wait_ms && claim.wait_ms > 500) return { type: 'delayed', ms: claim.wait_ms };
    return new Task(runtime, job, run, claim, this.#shared);
  }

  /** Outcome, decision, commit: every job ends this way. */
  async #conclude(task: Task, outcome: AttemptOutcome, goOn: TakeSuccessor): Promise<JobResult> {
    const { runtime, run, context, session } = task;
    const runMs = runtime.controls.clockOf(run);
    const decision = decide(outcome, situationOf(task, outcome), { runMs, startedMs: runMs - context.durationMs });
    if (decision.type === 'fail_host' || decision.type === 'block') await this.#applyToRun(task, outcome, decision);
    let wanted = commitOf(task, outcome, decision);
    if (run.rules.archive) wanted = await withRecord(task, outcome, wanted, run.rules.archive);
    if (wanted.evidence) this.#observe(task, wanted, wanted.evidence);
    const isQuick = decision.type === 'store' && context.durationMs < QUICK_MS;
    const commit = await this.committer.commit(wanted, isQuick ? goOn : undefined);
    if (runtime.postgres.happenedWithin(FAILOVER_MS)) forgetLinks(run);
    else if (commit?.next === 'ok') rememberLinks(run, commit.page);

    const ended = commit?.next === 'failed' || (commit?.next === 'ok' && !commit.page.links?.length);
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

  /** Records that an unsafe request is about to leave. It is prevented if that cannot be recorded. */
  async #markSending(task: Task): Promise<NotSent | null> {
    if ((await this.committer.commit(sendingCommitOf(task)))?.next !== 'sending') return HAND_BACK;
    task.step++;
    task.chain.sending = true;
    return null;
  }

  #observe({ job }: Task, { layer = null, error }: Commit, evidence: NonNullable<Commit['evidence']>): void {
    const { decision, http_status: status = null, duration_ms: durationMs, bytes_received: bytes } = evidence;
    this.hooks.onAttempt?.({ decision, layer, status, durationMs, bytes });
    this.runtime.log.debug({ url: job.url, status, decision, error }, 'attempt');
  }
}

/** `commit` is null where the claim had moved on, so that the job has nothing left to do. */
function resultOf(commit: Commit | null): JobResult {
  if (commit?.next === 'backoff') return { type: 'delayed', ms: commit.wait_ms };
  if (commit?.next !== 'failed') return DONE;
  return { type: 'failed', message: `${commit.reason}: ${commit.error ?? 'see its last attempt'}` };
}
