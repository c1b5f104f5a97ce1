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

/** Where a digest is, or else the first free slot from its own on. A slot has `width` words. */
function slotOf(slots: Uint32Array, width: number, [a, b = 0, c]: Iterable<number>): number {
  for (let at = (b % (slots.length / width)) * width; ; at = (at + width) % slots.length)
    if (slots[at] === 0 || (slots[at] === a && slots[at + 1] === b && slots[at + 2] === c)) return at;
}

function grown(slots: Uint32Array, width: number): Uint32Array {
  const larger = new Uint32Array(Math.ceil((slots.length / width) * 1.25) * width);
  for (let at = 0; at < slots.length; at += width) {
    const words = slots.subarray(at, at + width);
    if (words[0] !== 0) larger.set(words, slotOf(larger, width, words));
  }
  return larger;
}

/** A hash table of the digests of values. Each slot has room for some `extra` words after its digest. */
class DigestTable {
  readonly #width: number;
  readonly #tables: Table[];

  constructor(extra: number) {
    this.#width = WORDS + extra;
    this.#tables = Array.from({ length: TABLES }, () => ({ slots: new Uint32Array(16 * this.#width), used: 0 }));
  }

  /** The last word of a value's slot, if it has one. If not, and `extra` is given, it gets a slot with those words. */
  protected probe(value: string, extra?: number[]): number | undefined {
    const width = this.#width;
    const digest = hash('sha256', value, 'buffer');
    const table = this.#tables[digest.readUInt8(4 * WORDS)] as Table;
    // A first word of zero marks a free slot.
    const words = [digest.readUInt32LE(0) || 1, digest.readUInt32LE(4), digest.readUInt32LE(8)];
    const at = slotOf(table.slots, width, words);
    if (table.slots[at] !== 0) return table.slots[at + width - 1];
    if (!extra) return undefined;
    table.slots.set(words.concat(extra), at);
    if (++table.used > (table.slots.length / width) * MOST_LOAD) table.slots = grown(table.slots, width);
    return undefined;
  }
}

/** A set that keeps about 17 bytes for each value. A `Set` of their hashes takes five times that, and ends at 2^24. */
export class DigestSet extends DigestTable {
  constructor() {
    super(0);
  }

  has(value: string): boolean {
    return this.probe(value) !== undefined;
  }

  /** Returns whether the value is new. */
  add(value: string): boolean {
    return this.probe(value, []) === undefined;
  }
}

/** Maps values to 32-bit numbers, in about 23 bytes for each. */
export class DigestMap extends DigestTable {
  constructor() {
    super(1);
  }

  get(value: string): number | undefined {
    return this.probe(value);
  }

  /** Returns the number that the value has, and gives it this one if it has none. */
  getOrInsert(value: string, number: number): number {
    return this.probe(value, [number]) ?? number;
  }
}
