import { checkMatches } from '@steadfetch/producer';
import { type Pruned, type PruneOptions, prune, unusedQueues } from '@steadfetch/store';
import type { Context } from './context.ts';

/** Removes finished runs from Postgres, and from Redis the queues of every `fetch` that was killed. */
export async function pruneRuns(context: Context, options: PruneOptions): Promise<Pruned> {
  const { store } = context;
  if (options.pattern !== undefined) await checkMatches(store, options.pattern);
  const pruned = await prune(store.db, options);
  if (options.dryRun) return pruned;
  await store.singles.expire();
  const queues = await context.queues();
  for (const queue of await unusedQueues(store.db, await queues.ofFetches())) {
    // An unfinished run gets its claims back, and goes on from the ledger when it is resumed.
    await store.claims.releaseQueue(queue);
    await queues.obliterate(queue);
  }
  return pruned;
}

/** Removing a file from S3 takes two round trips, so several are removed at once. */
const REMOVALS_AT_ONCE = 16;

/**
 * Removes the archive files that no result needs, and returns their places. It knows only the files that this database
 * has recorded, so those of another installation or an earlier release are safe in the same folder.
 */
export async function pruneArchive({ store, archive }: Context, dryRun = false): Promise<string[]> {
  const { files } = store.archiving;
  if (!dryRun) await files.releaseUnused();
  const unused = await files.unused(dryRun);
  for (let at = 0; !dryRun && at < unused.length; at += REMOVALS_AT_ONCE) {
    const removals = unused.slice(at, at + REMOVALS_AT_ONCE).map(async (found) => {
      await (await archive.open()).remove(found.archive, found.file);
      await files.forget(found.file);
    });
    await Promise.allSettled(removals);
    await Promise.all(removals);
  }
  return unused.map((found) => `${found.archive.replace(/\/$/, '')}/${found.file}`);
}
