import type { Policy } from '@steadfetch/core';

/** The settings that may apply to a run's pages. The fleet's targets are left out, as most concern other runs. */
const targetsOf = (policy: Policy, fleet: Policy): NonNullable<Policy['defaults']>[] =>
  [fleet.defaults, policy.defaults, ...Object.values(policy.targets ?? {})].flatMap((target) => target ?? []);

/** The fields that the rules of `extract` give: those of `data`, or those of each item of the list `list`. */
export function extractedFields(policy: Policy, fleet: Policy, list?: string): string[] {
  const rules = targetsOf(policy, fleet).flatMap((target) => Object.entries(target.extract ?? {}));
  if (list === undefined) return rules.map(([name]) => name);
  return rules.flatMap(([name, rule]: [string, unknown]) =>
    name === list ? Object.keys((rule as { fields?: object } | null)?.fields ?? {}) : [],
  );
}
