import { diffPolicies, type PolicyChange, Rules, rulesOf } from '@steadfetch/config';
import { type Policy, PolicyError } from '@steadfetch/core';
import {
  checkRoutesKept,
  findRun,
  readsDifferently,
  reshape,
  staleDataWarnings,
  unmatchedWarning,
} from '@steadfetch/producer';
import type { Store } from '@steadfetch/store';

export interface Applied {
  changes: PolicyChange[];
  warnings: string[];
}

/** Replaces the fleet's policy, or one run's. If it does not fit every run that it touches, nothing changes. */
export async function applyPolicy(store: Store, policy: Policy, name?: string): Promise<Applied> {
  const own = name === undefined ? null : await findRun(store, name);
  const controls = await store.fleet.controls(own ? null : -1);
  const touched = (own ? [own] : controls.runs).map((run) => ({
    run,
    before: rulesOf(controls.policy, run),
    after: own ? rulesOf(controls.policy, { ...run, policy }) : rulesOf(policy, run),
  }));
  const alone = new Rules(policy, {});
  if (!own) alone.check();
  for (const { run, before, after } of touched) {
    try {
      after.check();
    } catch (error) {
      throw own ? error : new PolicyError(`${(error as Error).message} (the run ${run.name} needs it)`);
    }
    await checkRoutesKept(store, run, {
      before,
      after,
      options: run.options,
      meant: own ? [policy] : [policy, run.policy],
    });
  }

  await store.fleet.applyPolicy(own?.id ?? null, policy);
  const warnings = own ? [] : alone.warnings();
  for (const { run, before, after } of touched) {
    const unmatched = await reshape(store, run.id, before, after, own ? Object.keys(policy.targets ?? {}) : []);
    const about = [
      ...after.warnings().filter((warning) => !warnings.includes(warning)),
      ...unmatched.map(unmatchedWarning),
      ...(readsDifferently(own?.policy ?? controls.policy, policy) ? await staleDataWarnings(store, run.name) : []),
    ];
    warnings.push(...about.map((warning) => (own ? warning : `run ${run.name}: ${warning}`)));
  }
  return { changes: diffPolicies(own?.policy ?? controls.policy, policy), warnings };
}
