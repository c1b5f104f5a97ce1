import { UnusableError } from '@steadfetch/core';

/** The user's functions that a policy refers to by name. */
export type NamedHooks = Record<string, unknown>;

/** Throws `UnusableError`, which blocks the run, where this worker lacks the hook. */
export function namedHook(hooks: NamedHooks, name: string): (argument: unknown) => unknown {
  const hook = Object.hasOwn(hooks, name) ? hooks[name] : undefined;
  if (typeof hook === 'function') return hook as (argument: unknown) => unknown;
  throw new UnusableError(
    `a worker lacks the hook ${name}; start every worker with --hooks and a file that exports it`,
  );
}
