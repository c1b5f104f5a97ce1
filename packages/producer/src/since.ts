import { NotFoundError, type RunOptions, UsageError } from '@steadfetch/core';
import type { Store } from '@steadfetch/store';

type Since = Pick<RunOptions, 'since' | 'sincePattern'>;

export const compares = ({ since, sincePattern }: Since): boolean => Boolean(since ?? sincePattern);

/**
 * The earlier run that `--since` stands for in the run `name`, whose options so far are `kept`. A pattern is resolved
 * once, so that a run that is resumed compares all of its pages with the same earlier run.
 */
export async function resolveSince(store: Store, name: string, given?: string, kept: Since = {}): Promise<Since> {
  if (given === undefined || given === kept.sincePattern) return {};
  if (given === name)
    throw new UsageError(`a run cannot be compared with itself; give this one a new id, and keep --since ${given}`);
  if ((await store.runs.find(given))?.pruning === false) return { since: given, sincePattern: null };
  if (given.includes('*')) {
    const before = (await store.runs.find(name))?.id;
    const { value: latest } = await store.series.sound(given, { first: 'newest', before }).next();
    return { since: latest?.name ?? null, sincePattern: given };
  }
  throw new NotFoundError(
    `there is no run "${given}" for --since to compare with; name another, or give a pattern such as 'shop-*', which need not match`,
  );
}
