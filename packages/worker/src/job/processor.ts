import { messageOf, type UrlJob } from '@steadfetch/core';
import { type Decision, decide, decideToSend, HAND_BACK, type NotSent } from '@steadfetch/policy';
import type { ActiveJob, JobResult } from '@steadfetch/queue';
import type { Commit, NewEvidence } from '@steadfetch/store';
import { Authenticator } from '../auth/authenticator.ts';
import { addsUrls, type PageHooks } from '../page/hooks.ts';
import { forgetLinks, readsLinks, rememberLinks } from '../page/links.ts';
import type { Runtime } from '../process/runtime.ts';
import { RobotsFiles } from '../robots/files.ts';
import { addRecord } from './archive-record.ts';
import { JobAttempt } from './attempt.ts';
import { commitOf } from './commit.ts';
import type { Committer, TakeSuccessor } from './committer.ts';
import { Downloads } from './downloads.ts';
import { type AttemptOutcome, makeAttempt, outcomeOfError } from './outcome.ts';
import { preload } from './preload.ts';
import { situationOf } from './situation.ts';

/** This few jobs cannot use up a process's file descriptors. */
const FEW_JOBS = 16;
const DONE: JobResult = { type: 'done' };
/** A job goes on with another URL only if its last took less than this. Beside a slower request, a job costs little. */
const QUICK_MS = 1000;

/** A job that ends this soon after an outage of Postgres may have waited through it. */
const FAILOVER_MS = 2000;

/** Takes one URL from its job to its commit, and says what BullMQ is to do with the job then. */
export class Processor {
  readonly #shared: Pick<JobAttempt, 'checkRobots' | 'send'>;
  readonly #downloads: Downloads;

  constructor(
    private readonly runtime: Runtime,
    private readonly committer: Committer,
    private readonly hooks: PageHooks,
  ) {
    this.#downloads = new Downloads(runtime.aborted);
    this.#shared = { checkRobots: new RobotsFiles(runtime).check, send: new Authenticator(hooks.named).send };
  }

  /** `busy` is how many URLs the worker has in hand. `takeSuccessor` is offered one of the URLs that this one's commit claims. */
  async process(active: ActiveJob<UrlJob>, busy: number, takeSuccessor: TakeSuccessor): Promise<JobResult> {
    const attempt = await this.#load(active);
    if (!(attempt instanceof JobAttempt)) return attempt;
    attempt.beforeUnsafe = () => this.#markSending(attempt);
    this.#downloads.open(attempt);
    try {
      if (busy > FEW_JOBS) await preload(attempt);
      return await this.#conclude(attempt, await makeAttempt(attempt, active.crashes, this.hooks), takeSuccessor);
    } catch (error) {
      return await this.#conclude(attempt, outcomeOfError(attempt, error), takeSuccessor);
    } finally {
      attempt.memory.free();
      attempt.download?.clear();
    }
  }

  /** Reads what the job itself does not say. If the job is not to be worked on now, returns what to do with it instead. */
  async #load({ data: job, mayBeStale: restarted }: ActiveJob<UrlJob>): Promise<JobAttempt | JobResult> {
    const { runtime } = this;
    const waited = !runtime.heartbeat.healthy;
    // Another worker may be able to reach Postgres.
    if (waited && !(await runtime.heartbeat.recovers())) return { type: 'delayed', ms: 500 };
    const run = await runtime.controls.run(job.run, job.version);
    if (!run) return DONE;

    const mayBeStale = restarted || waited || job.version < run.version;
    const needsClaim = mayBeStale || job.detailed || readsLinks(run) || addsUrls(run);
    const claim = needsClaim ? await runtime.withStore((store) => store.claims.read(job.ticket)) : undefined;
    if (claim === null) return DONE;
    // Its worker died between committing a backoff and delaying the job, or someone promoted it on the queue board.
    if (claim?.wait_ms && claim.wait_ms > 500) return { type: 'delayed', ms: claim.wait_ms };
    return new JobAttempt(runtime, job, run, claim, this.#shared);
  }

  /** Outcome, decision, commit: every job ends this way. */
  async #conclude(attempt: JobAttempt, outcome: AttemptOutcome, takeSuccessor: TakeSuccessor): Promise<JobResult> {
    const { runtime, run, session } = attempt;
    const runMs = runtime.controls.clockOf(run);
    const situation = situationOf(attempt, outcome);
    const decision = decide(outcome, situation, { runMs, startedMs: runMs - attempt.durationMs });
    if (decision.verb === 'retry' || decision.verb === 'wait') this.#downloads.keep(attempt);
    await this.#applyToRun(attempt, outcome, decision);
    const wanted = commitOf(attempt, outcome, situation, decision);
    if (run.rules.archive) await addRecord(attempt, outcome, wanted, run.rules.archive);
    const isQuick = decision.verb === 'store' && attempt.durationMs < QUICK_MS;
    const commit = await this.committer.commit(wanted, isQuick ? takeSuccessor : undefined, attempt.job.urgent);
    if (commit?.evidence) this.#observe(attempt, commit.evidence);

    const applied = commit?.decision;
    const links = applied?.verb === 'store' ? applied.page.links : undefined;
    if (runtime.postgres.happenedWithin(FAILOVER_MS)) forgetLinks(run);
    else if (links) rememberLinks(run, links);
    const ended = applied?.verb === 'fail' || (applied?.verb === 'store' && !links?.links.length);
    if (session && (commit?.session?.interrupted || (session.isLastStep && ended)))
      runtime.transport.endSession(session.id);
    // A failed job would stay on the queue board.
    return run.options.single && applied?.verb === 'fail' ? DONE : resultOf(commit);
  }

  /** A decision may concern more than the job's own URL: the others of its host, or its whole run. */
  async #applyToRun({ runtime, run }: JobAttempt, outcome: AttemptOutcome, decision: Decision): Promise<void> {
    if (decision.verb === 'fail' && decision.others) {
      const { others, ending } = decision;
      await runtime.withStore((store) => store.ledger.failHost(run.id, others.host, others.prefix, ending));
    }
    if (outcome.type === 'host_down') await runtime.gate.abandon(outcome.host, outcome.breaker);
    const block = decision.verb === 'wait' && decision.block;
    if (block && (await runtime.withStore((store) => store.runs.block(run, block))))
      runtime.log.warn({ run_id: run.name, reason: block.reason }, 'the run is blocked');
  }

  /** Records that an unsafe request is about to leave. It is prevented if that cannot be recorded. */
  async #markSending(attempt: JobAttempt): Promise<NotSent | null> {
    const decision = decideToSend(situationOf(attempt, HAND_BACK));
    const commit = await this.committer.commit({ claim: attempt.claimId(), decision });
    if (commit?.decision.verb !== 'send') return HAND_BACK;
    attempt.step++;
    attempt.sending = true;
    return null;
  }

  /** The user's callback is not waited for, and its failure costs no page. */
  #observe({ job }: JobAttempt, evidence: NewEvidence): void {
    const { decision, layer = null, error, http_status: status = null } = evidence;
    const { log } = this.runtime;
    log.debug({ url: job.url, status, decision, error }, 'attempt');
    const { onAttempt } = this.hooks;
    if (!onAttempt) return;
    const event = { decision, layer, status, durationMs: evidence.duration_ms, bytes: evidence.bytes_received };
    (async () => onAttempt(event))().catch((error) => log.error({ cause: messageOf(error) }, 'onAttempt failed'));
  }
}

/** `commit` is null where the claim had moved on, so that the job has nothing left to do. */
function resultOf(commit: Commit | null): JobResult {
  const decision = commit?.decision;
  if (decision?.verb === 'retry') return { type: 'delayed', ms: decision.waitMs };
  if (decision?.verb !== 'fail') return DONE;
  return { type: 'failed', message: `${decision.ending.reason}: ${decision.ending.error ?? 'see its last attempt'}` };
}
