import { mergeTargets, withVariablesForCredentials, yaml } from '@steadfetch/config';
import type { Policy, Target } from '@steadfetch/core';

/** Keys to set in the target of this name, such as `shop.example/product/`, or in `defaults` if the name is null. */
export interface TargetChange {
  target: string | null;
  keys: Target;
}

const withChange = (policy: Policy, { target, keys }: TargetChange): Policy =>
  target === null
    ? { ...policy, defaults: mergeTargets(policy.defaults ?? {}, keys) }
    : { ...policy, targets: { ...policy.targets, [target]: mergeTargets(policy.targets?.[target] ?? {}, keys) } };

/**
 * A run's whole policy with changes merged in, as the text of a file that can replace the run's own.
 * A group such as `extract` keeps the names that a change does not set. The text holds no credential.
 */
export function changedPolicyText(policy: Policy, changes: TargetChange[]): string {
  const { shown, variables } = withVariablesForCredentials(changes.reduce(withChange, policy));
  const text = yaml().stringify(shown, { lineWidth: 0, aliasDuplicateObjects: false }).trimEnd();
  if (variables.length === 0) return text;
  return `# Credentials are left out. Put them back, or set these variables: ${variables.join(', ')}\n${text}`;
}
