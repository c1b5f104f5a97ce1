import { ArchiveError, type DeliveryJob, messageOf, type Status, UnusableError, type Webhook } from '@steadfetch/core';
import { type History, nextStep } from '@steadfetch/policy';
import type { ActiveJob, JobResult, Queues } from '@steadfetch/queue';
import type { LoadedRun } from '../process/controls.ts';
import type { Dispatcher } from '../process/dispatcher.ts';
import type { Runtime } from '../process/runtime.ts';
import { attemptWithoutJob } from '../request/attempt.ts';
import type { OutgoingRequest } from '../request/round-trip.ts';
import { send } from '../request/send.ts';
import { eventKey, postOf } from './webhook.ts';

export type Delivery = DeliveryJob & { history?: History };

type Sending =
  { type: 'sent' } | { type: 'retry'; waitMs: number; history: History } | { type: 'failed'; error: string };

const SENT: Sending = { type: 'sent' };
const DONE = { type: 'done' } as const;
/** How long a delivery waits where the cause was not the receiver's. */
const RETRY_MS = 1000;

/** Sends one result to `deliver`, or one event to `notify`. It reads them from Postgres, and never fetches a page. */
export class Deliverer {
  constructor(
    private readonly runtime: Runtime,
    private readonly queues: Queues,
    private readonly dispatcher: Dispatcher,
    private readonly statusOf: (run: string) => Promise<Status>,
  ) {}

  async handle({ data: job, mayBeStale, retried }: ActiveJob<Delivery>): Promise<JobResult<Delivery>> {
    const { runtime } = this;
    const { ticket } = job;
    if (retried) return runtime.store.deliveries.retry(job.run, { ticket }).then(() => DONE);
    const run = await runtime.controls.run(job.run);
    if (!run || (mayBeStale && !(await runtime.withStore((store) => store.deliveries.isQueued(ticket))))) return DONE;
    if (run.state === 'paused' && job.event === null) return this.#handBack(job);

    let sending: Sending;
    try {
      sending = await this.#send(job, run);
    } catch (error) {
      if (runtime.aborted.aborted) return { type: 'returned' };
      if (error instanceof ArchiveError) {
        runtime.archiveOutages.of(run.id).failed(error);
        return { type: 'delayed', ms: RETRY_MS };
      }
      if (!(error instanceof UnusableError)) throw error;
      // A result is kept until the missing variable is set, unless its run is cancelled and will not go on.
      if (job.event === null && runtime.controls.peek(job.run)?.state !== 'cancelled') {
        await runtime.withStore((store) =>
          store.runs.block(run, { cause: 'deliver', reason: `deliver: ${messageOf(error)}` }),
        );
        return this.#handBack(job);
      }
      sending = { type: 'failed', error: error.message };
    }
    if (sending.type === 'retry')
      return { type: 'delayed', ms: sending.waitMs, data: { ...job, history: sending.history } };

    const error = sending.type === 'failed' ? sending.error : null;
    if (error && job.event)
      runtime.log.warn({ run_id: run.name, event: job.event, cause: error }, 'a notification was not delivered');
    await runtime.withStore((store) => store.deliveries.end({ ticket, error }));
    this.dispatcher.refillIn(20);
    return error ? { type: 'failed', message: error } : DONE;
  }

  async #handBack({ ticket }: Delivery): Promise<JobResult> {
    await this.runtime.withStore((store) => store.deliveries.release([ticket]));
    return DONE;
  }

  async #send(job: Delivery, run: LoadedRun): Promise<Sending> {
    const { runtime } = this;
    const { deliver, notify } = run.rules;
    const { seq, event } = job;
    if (seq === null) {
      const status = await runtime.withStore(() => this.statusOf(run.name));
      return notify
        ? this.#post(notify, eventKey(run.name, `${event}:${job.ticket}`), { ...status, event }, job, run)
        : SENT;
    }
    const result = await runtime.withStore((store) => store.results.one(run.id, seq));
    if (result?.warc_file) runtime.archiveOutages.of(run.id).worked();
    // A URL that has been retried meanwhile is delivered when it has its new result.
    if (!deliver || !result || result.state === 'pending') return SENT;
    if ('url' in deliver) return this.#post(deliver, result.idem_key, result, job, run);
    const added = await runtime.redis.retryUntilAvailable(
      () => this.queues.publish(deliver.queue, result),
      runtime.aborted,
    );
    return added ? SENT : { type: 'retry', waitMs: RETRY_MS, history: {} };
  }

  /** A webhook is asked directly, under its host's limits and pauses, and is retried as the policy says for that host. */
  async #post(
    hook: Webhook,
    key: string,
    payload: object,
    { history = {} }: Delivery,
    run: LoadedRun,
  ): Promise<Sending> {
    const { runtime } = this;
    const post = postOf(hook, key, payload, runtime.env);
    const attempt = attemptWithoutJob(runtime, run, post.url.href, { routeName: 'direct', pinned: true }, history);
    const { settings } = attempt;
    const startedMs = runtime.controls.now();
    const request: OutgoingRequest = { ...post, purpose: 'webhook', crawlDelay: null, waitsInPlace: true };
    const outcome = await send(attempt, request);
    if (outcome.type === 'success') return SENT;
    if (outcome.type === 'redirect') return { type: 'failed', error: 'http_status: it redirects; give its new URL' };

    const situation = { settings, history, exit: null, repeatable: true };
    const step = nextStep(outcome, situation, { runMs: runtime.controls.now(), startedMs });
    if ('ending' in step) return { type: 'failed', error: `${step.ending.reason}: ${step.ending.error}` };
    if (outcome.type === 'fault' && step.attempt)
      return { type: 'retry', waitMs: outcome.waitMs, history: step.attempt.history };
    return { type: 'retry', waitMs: (outcome.type === 'wait' && outcome.wait?.ms) || RETRY_MS, history };
  }
}
