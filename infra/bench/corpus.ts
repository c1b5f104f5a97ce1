import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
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

const pagesIn = (tree: string): string[] =>
  fs
    .readdirSync(tree, { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.html(\.gz)?$/.test(name))
    .sort();

/** The names of those pages of a tree that are about `meanBytes` long on average. */
function pagesOfSize(tree: string, meanBytes: number): string[] {
  const files = pagesIn(tree)
    .map((name) => ({ name, size: fs.statSync(path.join(tree, name)).size }))
    .filter(({ size }) => size >= LEAST_BYTES && size <= MOST_BYTES)
    .sort((a, b) => a.size - b.size);
  let total = files.reduce((sum, { size }) => sum + size, 0);
  while (files.length > 0 && Math.abs(total / files.length - meanBytes) > meanBytes / 100) {
    total -= (total / files.length > meanBytes ? files.pop() : files.shift())?.size ?? 0;
  }
  return files.map(({ name }) => name);
}

/**
 * `count` pages, and the same ones each time: those of `folder`, or else pages of Rust's manual of about `meanBytes`. Each
 * has a title, which is how a benchmark checks that an entrant read it. Each ends with its number, since equal bodies are
 * stored only once.
 */
export function readCorpus(count: number, meanBytes: number, folder?: string): Page[] {
  const tree = folder ?? rustDocs();
  const pages = (folder ? pagesIn(tree) : pagesOfSize(tree, meanBytes))
    .map((name) => ({ name, lot: createHash('sha256').update(name).digest().readUInt32BE() }))
    .sort((a, b) => a.lot - b.lot)
    .slice(0, count)
    .map(({ name }) => ({ name, bytes: fs.readFileSync(path.join(tree, name)) }))
    .map(({ name, bytes }) => (name.endsWith('.gz') ? gunzipSync(bytes) : bytes))
    .filter((html) => isUtf8(html) && /<title[^>]*>\s*[^<\s]/.test(html.toString()));
  if (pages.length === 0)
    throw new Error(`${tree} has no .html or .html.gz file in UTF-8 with a title; name another folder with --docs`);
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
