import type { DecisionName, Headers, JsonObject, Layer, Result } from '@steadfetch/core';
import type { RenderJob } from '@steadfetch/transport';

/** Code of the user's that runs in the worker. */
export interface Hooks {
  extract?: (response: Result & { headers: Headers }) => unknown;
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

/** What the `extract` hook returned, as it will be stored. Throws where it cannot be. */
export function dataOf(value: unknown): JsonObject {
  if (value instanceof Map || value instanceof Set)
    throw new Error('it must return a plain object, not a Map or a Set');
  const data: unknown = JSON.parse(JSON.stringify(value ?? {}));
  if (typeof data === 'object' && data !== null && !Array.isArray(data)) return data as JsonObject;
  throw new Error(
    `it must return an object, such as { items: ... }, and returned ${Array.isArray(data) ? 'an array' : `a ${typeof data}`}`,
  );
}
