export { type CheckOptions, checkPolicy, POLICY_MAX_BYTES } from './check.ts';
export { diffPolicies, type PolicyChange } from './diff.ts';
export { parsePolicy } from './parse.ts';
export { normalisePattern } from './patterns.ts';
export { nearest } from './problems.ts';
export { isSecretHeader, redactPolicy } from './redact.ts';
export { type ExplainedValue, type HostRules, Rules } from './rules.ts';
export { policyJsonSchema } from './schema.ts';
export { readExtractRule } from './selectors.ts';
