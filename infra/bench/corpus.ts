import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { fromDebian } from './peers.ts';

export interface Page {
  /** Before compression. */
  bytes: number;
  gzipped: Buffer;
}

const MEAN_BYTES = 35_000;
/** Smaller files are mostly redirects, and larger ones listings of source. */
const [LEAST_BYTES, MOST_BYTES] = [8000, 250_000];

function rustDocs(): string {
  const sysroot = spawnSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).stdout?.trim();
  const docs = sysroot && path.join(sysroot, 'share/doc/rust/html');
  return docs && fs.existsSync(docs) ? docs : path.join(fromDebian('rust-doc'), 'usr/share/doc');
}

/** Up to `most` pages of a documentation tree, about 35 KB on average, and the same ones each time. */
export function readCorpus(most: number, tree = rustDocs()): Page[] {
  const files = fs
    .readdirSync(tree, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.html'))
    .map((name) => ({ name, size: fs.statSync(path.join(tree, name)).size }))
    .filter(({ size }) => size >= LEAST_BYTES && size <= MOST_BYTES)
    .sort((a, b) => a.size - b.size || a.name.localeCompare(b.name));

  let total = files.reduce((sum, { size }) => sum + size, 0);
  while (files.length > 0 && Math.abs(total / files.length - MEAN_BYTES) > MEAN_BYTES / 100) {
    total -= (total / files.length > MEAN_BYTES ? files.pop() : files.shift())?.size ?? 0;
  }
  const pages = files
    .map(({ name }) => ({ name, lot: createHash('sha256').update(name).digest().readUInt32BE() }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, most)
    .map(({ name }) => fs.readFileSync(path.join(tree, name)))
    .filter((html) => isUtf8(html));
  if (pages.length === 0) throw new Error(`${tree} has no HTML pages of about 35 KB; name another tree with --docs`);
  return pages.map((html) => ({ bytes: html.length, gzipped: gzipSync(html) }));
}
