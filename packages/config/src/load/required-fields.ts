import { fieldsOfPolicies, type Policy } from '@steadfetch/core';
import { MAX_PROBLEMS, nearest, type Problem, refusal, showPath, showValue } from '../problems.ts';

/** Refuses a `require.filled` that names a field which neither the policy nor the fleet's can give. */
export function checkRequiredFields(policy: Policy, fleet: Policy): void {
  const required = Object.keys(policy.require?.filled ?? {});
  if (required.length === 0) return;
  const { names, mayHave } = fieldsOfPolicies(policy, fleet);
  const unknown = required.filter((field) => !mayHave(field)).slice(0, MAX_PROBLEMS);
  const problems = unknown.map((field): Problem => {
    const path = ['require', 'filled'];
    const meant = names.find((name) => name.endsWith(`.${field}`)) ?? nearest(field, names);
    const known = names.length > 0 ? `, or use one of ${names.slice(0, 20).join(', ')}` : '';
    const fix = meant ? `did you mean ${showValue(meant)}?` : `add it there${known}`;
    return { path, message: `${showPath(path)} names ${showValue(field)}, which is not in "extract"; ${fix}` };
  });
  if (problems.length > 0) throw refusal('policy', problems);
}
