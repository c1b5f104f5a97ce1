// Most of a page's links are to URLs that the ledger has heard of. A worker leaves those out of its commit.
import { randomInt } from 'node:crypto';
import type { LinkGroup } from '@steadfetch/store';

/** With 12 bytes each, these take 24 MiB at most. A link that has lost its place is only sent once more. */
const SLOTS = 2 ** 21;

/** The links that this worker has committed, by hash, each with its least depth. */
export class KnownLinks {
  /** For each slot: two hashes, and the depth. */
  #table?: Int32Array;
  /** Random, so that no site can make two of its URLs collide. */
  readonly #seed = randomInt(2 ** 31);

  /** The groups without the links that have been committed for the same `scope` from this depth or a smaller one. */
  unknown(scope: string, depth: number, groups: LinkGroup[]): LinkGroup[] {
    return groups.flatMap((group) => {
      const urls = group.urls.filter(this.#visitor(scope, depth, group, false));
      return urls.length > 0 ? [{ ...group, urls, texts: undefined }] : [];
    });
  }

  add(scope: string, depth: number, groups: LinkGroup[]): void {
    for (const group of groups) group.urls.forEach(this.#visitor(scope, depth, group, true));
  }

  /** Returns a function that says whether a URL of the group is news, and with `keep` remembers it. */
  #visitor(scope: string, pageDepth: number, group: LinkGroup, keep: boolean): (url: string) => boolean {
    this.#table ??= new Int32Array(SLOTS * 3);
    const table = this.#table;
    const depth = pageDepth + group.step;
    const start = hash(`${scope} ${group.kind} ${group.step} ${group.left_out} ${group.variant}`, [
      this.#seed,
      ~this.#seed,
      1,
    ]);
    return (url) => {
      const [first, second, third] = hash(url, start);
      const at = (third >>> 11) * 3;
      if (table[at] === first && table[at + 1] === second && (table[at + 2] as number) <= depth) return false;
      if (keep) table.set([first, second, depth], at);
      return true;
    };
  }
}

type Hash = [number, number, number];

/** Three multiplicative hashes of 32 bits. A cryptographic one would cost more than the index probe that it saves. */
function hash(text: string, [a, b, c]: Hash): Hash {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    a = Math.imul(a ^ (a >>> 15) ^ code, 0x2c1b3c6d);
    b = Math.imul(b ^ (b >>> 13) ^ code, 0x297a2d39);
    c = Math.imul(c ^ (c >>> 16) ^ code, 0x9e3779b1);
  }
  return [a, b, c];
}
