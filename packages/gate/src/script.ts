import type { RedisConnection } from './connection.ts';
import type { Op, SavedState } from './protocol.ts';

/** Postgres's copy of each host's pause, open breakers and learnt pace, which must survive a wipe of Redis. */
export interface StateStore {
  recall(names: string[]): Promise<Record<string, object>>;
  remember(state: { name: string; memory: object; at: number }): Promise<void>;
}

export interface ScriptResult {
  /** One for each op. `needsState` means that Redis does not know the op's host, so the op was not run. */
  replies: { needsState?: true }[];
  /** Settles when the states that changed are in the store. */
  saved: Promise<unknown>;
}

/** Runs a batch of ops. Resolves to null, with nothing done, if `epoch` may have ended. */
export async function runScript(
  redis: RedisConnection,
  store: StateStore,
  input: { epoch: string; worker: string; batch?: number; saved: Record<string, SavedState>; ops: Op[] },
): Promise<ScriptResult | null> {
  const json = await redis.runGate(input);
  if (json === null) return null;
  const { replies, changed, now }: { replies: object[]; changed: Record<string, SavedState>; now: number } =
    JSON.parse(json);
  const saved = Promise.all(Object.entries(changed).map(([name, memory]) => store.remember({ name, memory, at: now })));
  // Not every caller waits for it, and a rejection that nobody handles would end the process.
  saved.catch(() => {});
  return { replies, saved };
}

/** The names of the states that an op reads. */
export const namesOf = ({ terms: { name, gate, domain } }: Op): string[] => [name, gate, domain ?? gate];

/** The saved state of each op's host, gate and domain, which is empty for one that the store does not know. */
export async function loadStates(store: StateStore, ops: Op[]): Promise<Record<string, SavedState>> {
  const names = [...new Set(ops.flatMap(namesOf))];
  const known = await store.recall(names);
  return Object.fromEntries(names.map((name) => [name, Object.hasOwn(known, name) ? (known[name] as object) : {}]));
}
