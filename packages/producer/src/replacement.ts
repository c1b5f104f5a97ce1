// What must hold, and what is said, when a run gets another policy.
import { diffPolicies, Rules, routeNameOf, shownChange } from '@steadfetch/config';
import { type Policy, PolicyError, type RunOptions } from '@steadfetch/core';
import type { RunControls, Store } from '@steadfetch/store';

const MOST_SHOWN = 50;

interface Replacement {
  before: Rules;
  after: Rules;
  /** The run's options as they will be. */
  options: RunOptions;
  /** The policies whose `route: direct` shows that the user means it. */
  meant: Policy[];
}

/** Refuses a policy under which one of a run's hosts would lose its route, and so see this machine's own address. */
export async function checkRoutesKept(store: Store, run: RunControls, replacement: Replacement): Promise<void> {
  const { before, after, options, meant } = replacement;
  if (!run.options.proxy && before.valuesOf('route').every((route) => route === 'direct')) return;
  const explicit = meant.map((policy) => new Rules({}, policy));
  for await (const lanes of store.runs.lanes(run.id)) {
    for (const { host } of lanes) {
      const had = routeNameOf(undefined, before.for(host).settings, false, run.options);
      if (had === 'direct' || routeNameOf(undefined, after.for(host).settings, false, options) !== 'direct') continue;
      if (explicit.some((rules) => rules.for(host).settings.route === 'direct')) continue;
      throw new PolicyError(
        `the new policy would send ${host} direct, which the run ${run.name} reaches by the route ${had}. ` +
          'A policy is replaced whole, so give its routes and "route" again; or to go direct, write "route: direct"',
      );
    }
  }
}

/** The differences between a run's policy and its new one, as a warning. There is none if they are the same. */
export function changeWarnings(before: Policy, after: Policy): string[] {
  const lines = diffPolicies(before, after).map((change) => `  ${change.key}: ${shownChange(change)}`);
  const more = lines.length > MOST_SHOWN ? [`  and ${lines.length - MOST_SHOWN} more`] : [];
  return lines.length > 0 ? [["the run's policy has changed:", ...lines.slice(0, MOST_SHOWN), ...more].join('\n')] : [];
}
