import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, UsageError } from '@steadfetch/core';
import { DigestMap } from './digest-set.ts';

const BUFFER_BYTES = 64 << 10;

/** Records by key, kept as JSON in a temporary file, so that memory holds about 40 bytes for each. */
export class ItemTable<Value> {
  readonly #numbers = new DigestMap();
  /** For each key's number, two values: where its record starts in the file, and its size, which is 0 once it is taken. */
  #places = new Float64Array(2048);
  #keys = 0;
  #file: number | undefined;
  #unwritten: string[] = [];
  #written = 0;
  #end = 0;

  /** Stores a value, unless its key has one that it does not `replace`. */
  put(key: string, value: Value, replaces: (stored: Value) => boolean): void {
    const number = this.#numbers.getOrInsert(key, this.#keys);
    if (number === this.#keys) this.#keys++;
    if (2 * this.#keys > this.#places.length) {
      const larger = new Float64Array(2 * this.#places.length);
      larger.set(this.#places);
      this.#places = larger;
    }
    const stored = this.#read(number);
    if (stored !== undefined && !replaces(stored)) return;
    const json = JSON.stringify(value);
    const size = Buffer.byteLength(json);
    this.#unwritten.push(json);
    this.#places[2 * number] = this.#end;
    this.#places[2 * number + 1] = size;
    this.#end += size;
    if (this.#end - this.#written > BUFFER_BYTES) this.#flush();
  }

  /** Removes a key's value, and returns it. */
  take(key: string): Value | undefined {
    const number = this.#keys === 0 ? undefined : this.#numbers.get(key);
    if (number === undefined) return undefined;
    const value = this.#read(number);
    this.#places[2 * number + 1] = 0;
    return value;
  }

  /** The values that have not been taken, in the order in which their keys first came. */
  *rest(): Generator<Value> {
    for (let number = 0; number < this.#keys; number++) {
      const value = this.#read(number);
      if (value !== undefined) yield value;
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  #read(number: number): Value | undefined {
    const [start = 0, size] = [this.#places[2 * number], this.#places[2 * number + 1]];
    if (!size) return undefined;
    if (start >= this.#written) this.#flush();
    const bytes = Buffer.allocUnsafe(size);
    readSync(this.#file as number, bytes, 0, size, start);
    return JSON.parse(bytes.toString());
  }

  #flush(): void {
    try {
      this.#file ??= openUnnamed();
      writeFileSync(this.#file, this.#unwritten.join(''));
    } catch (error) {
      throw new UsageError(
        `--changed --key could not keep the earlier items in ${tmpdir()} (${messageOf(error)}); set TMPDIR to a folder with room`,
      );
    }
    this.#unwritten = [];
    this.#written = this.#end;
  }
}

/** The file loses its name at once, so nothing is left behind if the process is killed. */
function openUnnamed(): number {
  const name = join(tmpdir(), `steadfetch-items-${randomUUID()}`);
  const file = openSync(name, 'wx+', 0o600);
  unlinkSync(name);
  return file;
}
