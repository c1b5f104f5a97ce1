// Chooses the earlier runs from which a run's copies are gathered. It does no I/O.

/** A run that `--since` covers. Times are in milliseconds. */
export interface EarlierRun {
  id: number;
  name: string;
  /** The run that it was compared with. */
  since: string | null;
  /** When its copies were gathered, if they stand for all the covered runs before it. */
  gatheredAt: number | null;
  /** When its results last changed. Null while it is unfinished. */
  changedAt: number | null;
}

export interface Source<Run> {
  run: Run;
  /** Its own copies are taken over, since they may hold what no other source does. */
  inherits: boolean;
}

/**
 * `runs` are oldest first, and so are the sources. Usually the newest run has all that came before it. An older one is
 * read only if the newest carries nothing, or if that one has changed since, as after a late `retry`.
 */
export function sourcesOf<Run extends EarlierRun>(runs: Run[]): Source<Run>[] {
  let start = 0;
  let lastChange = Number.NEGATIVE_INFINITY;
  for (const [index, { gatheredAt, changedAt }] of runs.entries()) {
    if (gatheredAt !== null && lastChange <= gatheredAt) start = index;
    lastChange = Math.max(lastChange, changedAt ?? lastChange);
  }
  const names = new Set(runs.map(({ name }) => name));
  return runs.slice(start).map((run, index) => ({ run, inherits: index === 0 || !names.has(run.since ?? '') }));
}
