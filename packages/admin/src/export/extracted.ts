import type { ExtractRule, Policy } from '@steadfetch/core';

/** The settings that may apply to a run's pages. The fleet's targets are left out, as most concern other runs. */
const targetsOf = (policy: Policy, fleet: Policy): NonNullable<Policy['defaults']>[] =>
  [fleet.defaults, policy.defaults, ...Object.values(policy.targets ?? {})].flatMap((target) => target ?? []);

/** The rules of `extract`, each with its field: those of `data`, or those of each item of the list `list`. */
export function extractRules(policy: Policy, fleet: Policy, list?: string): [name: string, rule: ExtractRule][] {
  const rules = targetsOf(policy, fleet).flatMap((target) => Object.entries(target.extract ?? {}));
  if (list === undefined) return rules;
  return rules.flatMap(([name, written]) => {
    const rule = Array.isArray(written) ? written[0] : written;
    return name === list && typeof rule === 'object' && 'fields' in rule ? Object.entries(rule.fields) : [];
  });
}

export const extractedFields = (policy: Policy, fleet: Policy, list?: string): string[] =>
  extractRules(policy, fleet, list).map(([name]) => name);
