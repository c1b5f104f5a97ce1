import {
  type DecisionName,
  type Headers,
  type JsonObject,
  type Layer,
  type Result,
  type Settings,
  within,
} from '@steadfetch/core';
import type { RenderJob } from '@steadfetch/transport';
import type { NamedHooks } from '../process/named-hooks.ts';

export type HookInput = Result & { headers: Headers };

/** Code of the user's that runs in the worker. */
export interface Hooks {
  named: NamedHooks;
  extract?: (response: HookInput) => unknown;
  browse?: RenderJob['browse'];
  /** Told of each attempt, for metrics. */
  onAttempt?: (attempt: {
    decision: DecisionName;
    layer: Layer | null;
    status: number | null;
    durationMs: number;
    bytes: number;
  }) => void;
}

/** The page's data: what the `extract` hook returns, or the rules' data if it returns nothing. Throws to reject the page. */
export async function callExtract(
  hook: NonNullable<Hooks['extract']>,
  input: HookInput,
  settings: Settings,
): Promise<JsonObject> {
  const seconds = settings.timeouts.total_seconds;
  const returning = hook(input);
  if (returning instanceof Promise && !(await within(seconds * 1000, returning)))
    throw new Error(`it took longer than timeouts.total_seconds (${seconds})`);
  const value = await returning;
  return value === undefined ? input.data : dataOf(value);
}

/** What the `extract` hook returned, as it will be stored. Throws where it cannot be. */
function dataOf(value: unknown): JsonObject {
  if (value instanceof Map || value instanceof Set)
    throw new Error('it must return a plain object, not a Map or a Set');
  const data: unknown = JSON.parse(JSON.stringify(value ?? {}));
  if (typeof data === 'object' && data !== null && !Array.isArray(data)) return data as JsonObject;
  throw new Error(
    `it must return an object, such as { items: ... }, and returned ${Array.isArray(data) ? 'an array' : `a ${typeof data}`}`,
  );
}
