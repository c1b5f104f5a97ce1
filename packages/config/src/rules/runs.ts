import type { Policy, RunOptions } from '@steadfetch/core';
import { Rules } from './rules.ts';

export const rulesOf = (fleet: Policy, run: { policy: Policy; options: RunOptions }): Rules =>
  new Rules(fleet, run.options.allowPrivate ? { ...run.policy, allow_private: true } : run.policy);

/** Says whether an operator's pause of these hosts covers a host. They match as a policy's targets do. */
export function pausedBy(patterns: string[]): (host: string) => boolean {
  const rules = new Rules({ targets: Object.fromEntries(patterns.map((pattern) => [pattern, { paused: true }])) }, {});
  return (host) => rules.for(host).settings.paused;
}
