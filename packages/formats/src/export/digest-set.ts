import { hash } from 'node:crypto';

/** The 32-bit words that are kept of a digest. With 96 bits, a billion values have a collision once in 10^11 times. */
const WORDS = 3;
/** A table is copied when it grows, so there are many small ones. */
const TABLES = 256;
const MOST_LOAD = 0.8;

interface Table {
  slots: Uint32Array;
  used: number;
}

/** Puts a digest in the first free slot from its own on. Returns false if it is there already. */
function insert(slots: Uint32Array, a: number, b: number, c: number): boolean {
  for (let at = (b % (slots.length / WORDS)) * WORDS; ; at = (at + WORDS) % slots.length) {
    if (slots[at] === a && slots[at + 1] === b && slots[at + 2] === c) return false;
    if (slots[at] !== 0) continue;
    slots.set([a, b, c], at);
    return true;
  }
}

function grown(slots: Uint32Array): Uint32Array {
  const larger = new Uint32Array(Math.ceil((slots.length / WORDS) * 1.25) * WORDS);
  for (let at = 0; at < slots.length; at += WORDS)
    if (slots[at] !== 0) insert(larger, slots[at] as number, slots[at + 1] as number, slots[at + 2] as number);
  return larger;
}

/** A set that keeps about 17 bytes for each value. A `Set` of their hashes takes five times that, and ends at 2^24. */
export class DigestSet {
  readonly #tables: Table[] = Array.from({ length: TABLES }, () => ({ slots: new Uint32Array(16 * WORDS), used: 0 }));

  /** Returns whether the value is new. */
  add(value: string): boolean {
    const digest = hash('sha256', value, 'buffer');
    const table = this.#tables[digest.readUInt8(4 * WORDS)] as Table;
    // A first word of zero marks a free slot.
    if (!insert(table.slots, digest.readUInt32LE(0) || 1, digest.readUInt32LE(4), digest.readUInt32LE(8))) return false;
    if (++table.used > (table.slots.length / WORDS) * MOST_LOAD) table.slots = grown(table.slots);
    return true;
  }
}
