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

/** Smaller files are mostly redirects, and larger ones listings of source. */
const [LEAST_BYTES, MOST_BYTES] = [8000, 250_000];

const pageOf = (html: Buffer): Page => ({ bytes: html.length, gzipped: gzipSync(html) });

function rustDocs(): string {
  const sysroot = spawnSync('rustc', ['--print', 'sysroot'], { encoding: 'utf8' }).stdout?.trim();
  const docs = sysroot && path.join(sysroot, 'share/doc/rust/html');
  return docs && fs.existsSync(docs) ? docs : path.join(fromDebian('rust-doc'), 'usr/share/doc');
}

/**
 * `count` pages of a documentation tree, of about `meanBytes` on average, and the same ones each time. Each has a title,
 * which is how a benchmark checks that an entrant read it. Each ends with its number, since equal bodies are stored only once.
 */
export function readCorpus(count: number, meanBytes: number, tree = rustDocs()): Page[] {
  const files = fs
    .readdirSync(tree, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.html'))
    .map((name) => ({ name, size: fs.statSync(path.join(tree, name)).size }))
    .filter(({ size }) => size >= LEAST_BYTES && size <= MOST_BYTES)
    .sort((a, b) => a.size - b.size || a.name.localeCompare(b.name));

  let total = files.reduce((sum, { size }) => sum + size, 0);
  while (files.length > 0 && Math.abs(total / files.length - meanBytes) > meanBytes / 100) {
    total -= (total / files.length > meanBytes ? files.pop() : files.shift())?.size ?? 0;
  }
  const pages = files
    .map(({ name }) => ({ name, lot: createHash('sha256').update(name).digest().readUInt32BE() }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, count)
    .map(({ name }) => fs.readFileSync(path.join(tree, name)))
    .filter((html) => isUtf8(html) && /<title>\s*[^<\s]/.test(html.toString()));
  if (pages.length === 0)
    throw new Error(`${tree} has no HTML pages of about ${meanBytes / 1000} KB; name another tree with --docs`);
  return Array.from({ length: count }, (_, n) =>
    pageOf(Buffer.concat([pages[n % pages.length] as Buffer, Buffer.from(`<!-- ${n} -->`)])),
  );
}

/**
 * The pages that links lead to from a folder's index.html, by path. A link that leaves the folder, or leads to anything but
 * a page, is emptied. So every entrant has the same work, and none asks another host.
 */
export function readSite(folder = path.join(rustDocs(), 'std')): Map<string, Page> {
  const pages = new Map<string, Page>();
  const names = new Set(['index.html']);
  for (const name of names) {
    const html = fs
      .readFileSync(path.join(folder, name), 'utf8')
      .replace(/<a ([^<>]*?)href="([^"#]+)[^"]*"/g, (link, before, href) => {
        const target = path.posix.join(path.posix.dirname(name), href);
        const inside =
          !/^(\w+:|\/)/.test(href) && /^\w.*\.html$/.test(target) && fs.existsSync(path.join(folder, target));
        if (inside) names.add(target);
        return inside ? link : `<a ${before}href="#"`;
      });
    pages.set(name, pageOf(Buffer.from(html)));
  }
  return pages;
}
