// Finds what still holds work back after a resume. Each obstacle is a clause that names its cure.
import { pausedBy, rulesOf } from '@steadfetch/config';
import type { Hold, Store } from '@steadfetch/store';

const MOST_HOSTS = 1000;

export const holdObstacle = ({ kind, name }: Hold): string =>
  `${kind} ${name} stays paused; to go on: steadfetch resume --${kind} ${name}`;

/** The wider and narrower pauses that overlap a host pattern, and the policies that pause its pending URLs. */
export async function hostObstacles(store: Store, pattern: string): Promise<string[]> {
  const [{ policy, holds, runs }, busy] = await Promise.all([
    store.fleet.controls(-1),
    store.progress.hosts(MOST_HOSTS),
  ]);
  const covers = pausedBy([pattern]);
  const overlapping = holds.filter(({ kind, name }) => kind === 'host' && (covers(name) || pausedBy([name])(pattern)));
  const covered = busy.filter(({ host }) => covers(host));
  const paused = runs.filter((run) => {
    const rules = rulesOf(policy, run);
    return covered.some((row) => row.runs.includes(run.id) && rules.for(row.host).settings.paused);
  });
  return [
    ...overlapping.map(holdObstacle),
    ...paused.map(({ name }) => `the policy in force for run ${name} says paused: true`),
  ];
}
