// A worker keeps the records that it has committed, so that it need not read them back from Postgres to write their file.
import { LRUCache } from 'lru-cache';
import type { Runtime } from '../process/runtime.ts';

/** Two files' worth: one that is due, and one that fills meanwhile. Records that other workers took drop out in turn. */
const MOST_BYTES = 32 << 20;
/** A small record keeps alive the whole slab that Node cut it from. */
const SLAB_BYTES = 8 << 10;

interface RecordId {
  seq: number;
  digest: string;
  form: string;
}

const kept = new WeakMap<Runtime, LRUCache<string, Buffer>>();

/** A body that is fetched twice has two records. Either will do if their lengths agree, as Postgres notes that of its own. */
const keyOf = (run: number, { seq, digest, form }: RecordId, length: number): string =>
  `${run} ${seq} ${digest} ${form} ${length}`;

export function keepOwnRecord(runtime: Runtime, run: number, id: RecordId, record: Buffer): void {
  const records = kept.get(runtime) ?? new LRUCache<string, Buffer>({ maxSize: MOST_BYTES });
  kept.set(runtime, records);
  const size = record.length < SLAB_BYTES / 2 ? 2 * record.length : record.buffer.byteLength;
  records.set(keyOf(run, id, record.length), record, { size });
}

export function takeOwnRecord(runtime: Runtime, run: number, id: RecordId & { length: number }): Buffer | undefined {
  const key = keyOf(run, id, id.length);
  const record = kept.get(runtime)?.peek(key);
  kept.get(runtime)?.delete(key);
  return record;
}
