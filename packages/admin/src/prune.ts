import { type Pruned, prune, unusedQueues } from '@steadfetch/store';
import type { Context } from './context.ts';

/** Removes finished runs from Postgres, and from Redis the queues of every `fetch` that was killed. */
export async function pruneRuns(context: Context, olderThanSeconds: number, dryRun: boolean): Promise<Pruned> {
  const { store } = context;
  const pruned = await prune(store.db, olderThanSeconds, dryRun);
  if (dryRun) return pruned;
  const queues = await context.queues();
  for (const queue of await unusedQueues(store.db, await queues.ofFetches())) {
    // An unfinished run gets its claims back, and goes on from the ledger when it is resumed.
    await store.claims.releaseQueue(queue);
    await queues.obliterate(queue);
  }
  return pruned;
}
