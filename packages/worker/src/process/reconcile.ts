import { deliverQueueOf, type Queues } from '@steadfetch/queue';
import type { Runtime } from './runtime.ts';

/** Within this time a claim has a job, or is named in a heartbeat, unless its worker died first or Redis lost the job. */
const GRACE_MS = 1500;
/** A run that ends no URL for this long, while it has a worker, is reported to `notify` as stalled. */
const STALL_MS = 300_000;

/** Brings the queue back in line with the ledger, which is the truth. */
export async function reconcile({ store, gate, log }: Runtime, queues: Queues, queue: string): Promise<void> {
  // Until every worker has said what it holds, a missing job may well be in hand.
  await gate.client.sync();
  if (!gate.client.isOpen) return;
  const { epoch } = gate.client;
  const lost = await queues.missing(queue, await store.claims.outstanding(queue, GRACE_MS));
  const undelivered = await queues.missing(deliverQueueOf(queue), await store.deliveries.outstanding(queue, GRACE_MS));
  if (lost.length + undelivered.length > 0) {
    await gate.client.sync();
    if (gate.client.epoch !== epoch) return;
    // A job that ended meanwhile has no claim any more, and is not counted.
    const urls = await store.claims.release(lost);
    await store.deliveries.release(undelivered);
    if (urls > 0) log.info({ urls }, 'queued again URLs whose jobs were lost');
  }
  await store.ledger.sweep(queue, STALL_MS);
  for (const run of await store.runs.halfCancelled(queue)) await store.runs.cancelUrls(run);
  await store.singles.expire();
}
