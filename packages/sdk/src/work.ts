import type { Context } from '@steadfetch/admin';
import { statusOf } from '@steadfetch/admin';
import { ServiceError, SteadfetchError, UsageError } from '@steadfetch/core';
import { parseSubmission } from '@steadfetch/producer';
import type { JobResult } from '@steadfetch/queue';
import type { Worker } from '@steadfetch/worker';
import type { Steadfetch, WorkOptions } from './api.ts';

/** Enough for a thousand hosts that each take half a second to keep a core busy. */
const DEFAULT_CONCURRENCY = 2048;
const MOST_CONCURRENCY = 10_000;

export function concurrencyOf({ concurrency = DEFAULT_CONCURRENCY }: WorkOptions): number {
  if (Number.isInteger(concurrency) && concurrency >= 1 && concurrency <= MOST_CONCURRENCY) return concurrency;
  throw new UsageError(`concurrency is ${concurrency}; give a whole number from 1 to ${MOST_CONCURRENCY}`);
}

async function takeIn(
  enqueue: Steadfetch['enqueue'],
  { store, log, closing }: Context,
  data: unknown,
): Promise<JobResult> {
  try {
    const { urls, run, ...options } = parseSubmission(data, (await store.fleet.controls()).policy);
    // A job may be run twice, and only a named run then adds nothing the second time.
    if (run === undefined) return { type: 'failed', message: 'run_id: a job of the intake queue must name its run' };
    const rejections: string[] = [];
    const { intake } = await enqueue(urls, {
      ...options,
      run,
      onRejected: ({ place, why }) => rejections.length < 20 && rejections.push(`${place}: ${why}`),
    });
    if (rejections.length > 0)
      log.warn({ run_id: run, rejected: intake?.rejected, rejections }, 'records of an intake job were rejected');
    return { type: 'done', value: { run_id: run, ...intake, rejections } };
  } catch (error) {
    if (error instanceof ServiceError) throw error;
    return error instanceof SteadfetchError && error !== closing.reason
      ? { type: 'failed', message: error.message }
      : { type: 'returned' };
  }
}

export async function startWorker(
  context: Context,
  queue: string,
  options: WorkOptions,
  enqueue: Steadfetch['enqueue'],
): Promise<Worker> {
  const concurrency = concurrencyOf(options);
  const [{ loadHooks, Worker }, queues] = await Promise.all([import('@steadfetch/worker'), context.queues()]);
  return Worker.start(context, queues, {
    queue,
    concurrency,
    hooks: {
      ...(await loadHooks(options.hooks)),
      onAttempt: options.onAttempt,
    },
    status: (run) => statusOf(context.store, run),
    reopen: async (run, seq) => void (await context.controls.retry(run, { positions: [seq] })),
    onOutdated:
      options.onOutdated ?? ((error) => context.log.error({ cause: error.message }, 'the worker has stopped')),
    intake: (data) => takeIn(enqueue, context, data),
  });
}
