import { type Rules, UnmatchedTargets } from '@steadfetch/config';
import type { Store } from '@steadfetch/store';
import { laneShape } from '@steadfetch/store';

/**
 * Brings a run's windows, and its marks of unsafe requests, in line with new rules. The gate obeys those at once in any case; this keeps the queue from
 * holding more than hosts can take. Returns the run's targets that match none of its hosts.
 */
export async function reshape(
  store: Store,
  run: number,
  before: Rules,
  after: Rules,
  targets: string[],
): Promise<string[]> {
  const unmatched = new UnmatchedTargets(targets);
  for await (const lanes of store.runs.lanes(run)) {
    const changed = lanes.flatMap((lane) => {
      unmatched.see(lane.host);
      const shape = laneShape(after, lane.host);
      const { size, domain_size } = laneShape(before, lane.host);
      const sameWindows = shape.size === size && shape.domain_size === domain_size;
      const same = sameWindows && shape.gate === lane.gate && shape.sticky === lane.sticky;
      return same ? [] : [{ ...lane, ...shape }];
    });
    if (changed.length > 0) await store.runs.updateLanes(run, changed);
  }
  if ([before, after].some((rules) => rules.valuesOf('idempotent').includes(true)))
    await store.runs.markUnsafe(run, after);
  return unmatched.names;
}

export const unmatchedWarning = (pattern: string): string =>
  `the policy's target ${pattern} matches none of the run's URLs; check its spelling, or write *.${pattern.replace(/^\*\./, '')} for subdomains`;
