import { checkMatches } from '@steadfetch/producer';
import { type Pruned, type PruneOptions, prune, unusedQueues } from '@steadfetch/store';
import type { Context } from './context.ts';

/** Removes finished runs from Postgres, and from Redis the queues of every `fetch` that was killed. */
export async function pruneRuns(context: Context, options: PruneOptions): Promise<Pruned> {
  const { store } = context;
  if (options.pattern !== undefined) await checkMatches(store, options.pattern);
  const pruned = await prune(store.db, options);
  if (options.dryRun) return pruned;
  const queues = await context.queues();
  for (const queue of await unusedQueues(store.db, await queues.ofFetches())) {
    // An unfinished run gets its claims back, and goes on from the ledger when it is resumed.
    await store.claims.releaseQueue(queue);
    await queues.obliterate(queue);
  }
  return pruned;
}
