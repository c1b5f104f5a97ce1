import { type DeliveryJob, type Status, UnusableError, type Webhook } from '@steadfetch/core';
import { decide, type History } from '@steadfetch/policy';
import type { Disposal, Queues, Taken } from '@steadfetch/queue';
import type { Runtime } from './runtime.ts';
import type { Run } from './view.ts';
import { eventKey, post } from './webhook.ts';

export type Delivery = DeliveryJob & { history?: History };

/** Sent; or to be tried again; or given up on. */
type Sending = null | { waitMs: number; history: History } | { error: string };

/** Sends one result to `deliver`, or one event to `notify`. It reads them from Postgres, and never fetches a page. */
export class Courier {
  constructor(
    private readonly runtime: Runtime,
    private readonly queues: Queues,
    private readonly options: {
      status(run: string): Promise<Status>;
      redeliver(run: number, ticket: number): Promise<void>;
      onSent(): void;
    },
  ) {}

  async handle({ data: job, again, retried }: Taken<Delivery>): Promise<Disposal<Delivery>> {
    const { runtime } = this;
    const { deliveries } = runtime.store;
    if (retried) return this.options.redeliver(job.run, job.ticket).then(() => ({ type: 'done' }));
    const run = await runtime.view.run(job.run);
    if (!run || (again && !(await runtime.patiently(() => deliveries.isQueued(job.ticket))))) return { type: 'done' };

    if (run.state === 'paused' && job.event === null) {
      await runtime.patiently(() => deliveries.release([job.ticket]));
      return { type: 'done' };
    }

    let sending: Sending;
    try {
      sending = await this.#send(job, run);
    } catch (error) {
      if (runtime.aborted.aborted) return { type: 'returned' };
      if (!(error instanceof UnusableError)) throw error;
      sending = { error: error.message };
      if (job.event === null && (await this.#block(job, run, error))) return { type: 'done' };
    }
    if (sending && 'waitMs' in sending)
      return { type: 'delayed', ms: sending.waitMs, data: { ...job, history: sending.history } };
    const error = sending?.error ?? null;
    if (error && job.event)
      runtime.log.warn({ run_id: run.name, event: job.event, cause: error }, 'a notification was not delivered');
    await runtime.patiently(() => deliveries.end({ ticket: job.ticket, error }));
    this.options.onSent();
    return error ? { type: 'failed', message: error } : { type: 'done' };
  }

  /** Keeps the result for when the variable is set. False for a cancelled run, which has no later. */
  async #block(job: Delivery, run: Run, { message }: Error): Promise<boolean> {
    const { runtime } = this;
    const { runs, deliveries } = runtime.store;
    if (runtime.view.peek(job.run)?.state === 'cancelled') return false;
    await runtime.patiently(() => runs.block(run, { cause: 'deliver', reason: `deliver: ${message}` }));
    await runtime.patiently(() => deliveries.release([job.ticket]));
    return true;
  }

  async #send(job: Delivery, run: Run): Promise<Sending> {
    const { runtime } = this;
    const { deliver, notify } = run.rules;
    if (job.seq === null) {
      const status = await runtime.patiently(() => this.options.status(run.name));
      const key = eventKey(run.name, `${job.event}:${job.ticket}`);
      return notify && this.#post(notify, key, { ...status, event: job.event }, job, run);
    }
    const { seq } = job;
    const result = await runtime.patiently(() => runtime.store.results.one(run.id, seq));
    // A result that was retried meanwhile is delivered when it has its new one.
    if (!deliver || !result || result.state === 'pending') return null;
    if ('url' in deliver) return this.#post(deliver, result.idem_key, result, job, run);
    const added = await runtime.redis.outlast(() => this.queues.publish(deliver.queue, result), runtime.aborted);
    return added ? null : { waitMs: 1000, history: {} };
  }

  async #post(
    hook: Webhook,
    key: string,
    payload: object,
    { history = {} }: Delivery,
    { rules }: Run,
  ): Promise<Sending> {
    const { transport, env, view, aborted } = this.runtime;
    const startedMs = view.now();
    const { outcome, settings } = await post(transport, {
      hook,
      key,
      payload,
      rules,
      env,
      fresh: history.fresh,
      signal: aborted,
    });
    const now = { runMs: view.now(), startedMs, wallMs: Date.now() };
    const decision = decide(outcome, { settings, history, way: null, repeatable: true }, now, Math.random);
    if (decision.next.type === 'store') return null;
    if (decision.next.type === 'fail') return { error: `${decision.next.reason}: ${decision.error}` };
    return { waitMs: decision.counts ? decision.waitMs : 1000, history: decision.history };
  }
}
