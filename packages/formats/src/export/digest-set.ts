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

/** Where a digest is, or else the first free slot from its own on. */
function slotOf(slots: Uint32Array, [a, b = 0, c]: Iterable<number>): number {
  for (let at = (b % (slots.length / WORDS)) * WORDS; ; at = (at + WORDS) % slots.length)
    if (slots[at] === 0 || (slots[at] === a && slots[at + 1] === b && slots[at + 2] === c)) return at;
}

function grown(slots: Uint32Array): Uint32Array {
  const larger = new Uint32Array(Math.ceil((slots.length / WORDS) * 1.25) * WORDS);
  for (let at = 0; at < slots.length; at += WORDS) {
    const words = slots.subarray(at, at + WORDS);
    if (words[0] !== 0) larger.set(words, slotOf(larger, words));
  }
  return larger;
}

/** A set that keeps about 17 bytes for each value. A `Set` of their hashes takes five times that, and ends at 2^24. */
export class DigestSet {
  readonly #tables: Table[] = Array.from({ length: TABLES }, () => ({ slots: new Uint32Array(16 * WORDS), used: 0 }));

  has(value: string): boolean {
    const { table, at } = this.#find(value);
    return table.slots[at] !== 0;
  }

  /** Returns whether the value is new. */
  add(value: string): boolean {
    const { table, at, words } = this.#find(value);
    if (table.slots[at] !== 0) return false;
    table.slots.set(words, at);
    if (++table.used > (table.slots.length / WORDS) * MOST_LOAD) table.slots = grown(table.slots);
    return true;
  }

  #find(value: string): { table: Table; at: number; words: number[] } {
    const digest = hash('sha256', value, 'buffer');
    const table = this.#tables[digest.readUInt8(4 * WORDS)] as Table;
    // A first word of zero marks a free slot.
    const words = [digest.readUInt32LE(0) || 1, digest.readUInt32LE(4), digest.readUInt32LE(8)];
    return { table, at: slotOf(table.slots, words), words };
  }
}
