import type { Link } from './link.ts';
import type { Memory, Op } from './protocol.ts';

/** Where the gate keeps what must outlive Redis. */
export interface Archive {
  recall(names: string[]): Promise<Record<string, object>>;
  remember(note: { name: string; memory: object; at: number }): Promise<void>;
}

interface Output {
  replies: { unknown?: true }[];
  memories: Record<string, Memory>;
  now: number;
}

export interface Ran {
  /** One for each op: `unknown` where Redis has no state for its host, and it must be sent again with a seed. */
  replies: { unknown?: true }[];
  /** Settles when what changed is in the archive. */
  archived: Promise<unknown>;
}

/** Runs a batch of ops. Null if the epoch may be over, in which case nothing was done. */
export async function runScript(
  link: Link,
  archive: Archive,
  input: { epoch: string; worker: string; batch?: number; seeds: Record<string, object>; ops: Op[] },
): Promise<Ran | null> {
  const json = await link.gate(input);
  if (json === null) return null;
  const { replies, memories, now }: Output = JSON.parse(json);
  const archived = Promise.all(
    Object.entries(memories).map(([name, memory]) => archive.remember({ name, memory, at: now })),
  );
  archived.catch(() => {});
  return { replies, archived };
}

/** The archive's memory of each op's host and gate, or an empty one. */
export async function seedsFor(archive: Archive, ops: Op[]): Promise<Record<string, object>> {
  const names = [...new Set(ops.flatMap(({ terms }) => [terms.name, terms.gate]))];
  const known = await archive.recall(names);
  return Object.fromEntries(names.map((name) => [name, Object.hasOwn(known, name) ? (known[name] as object) : {}]));
}
