import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll } from 'vitest';
import { type Entry, type InputOptions, readInput } from '../src/index.ts';

export const folder = mkdtempSync(join(tmpdir(), 'steadfetch-formats-'));
afterAll(() => rmSync(folder, { recursive: true }));

export const SEEDED = { seed: 6121, numRuns: 60 };
export const [ONE, TWO] = ['https://shop.test/item?size=4,5', 'https://shop.test/other'];

export function save(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export async function collect(batches: AsyncIterable<Entry[]>) {
  const entries: Entry[] = [];
  for await (const batch of batches) entries.push(...batch);
  return entries;
}

export const read = (name: string, content: string | Uint8Array, options: InputOptions = {}) =>
  collect(readInput(save(name, content), options));

/** Reads bytes that come through stdin a few at a time. */
export function piped(content: string | Buffer, size = 65_536) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  return collect(readInput('-', { stdin: Readable.from(chunks) }));
}

/** Each entry in a word: its URL, or the line that was rejected. */
export const outline = (entries: Entry[]) =>
  entries.map((entry) => {
    if (entry.type === 'rejected') return `rejected:${entry.place.split(':').at(-1)}`;
    return entry.type === 'record' ? entry.record.url : `sitemap:${entry.url}`;
  });

export const records = (entries: Entry[]) => entries.map((entry) => (entry.type === 'record' ? entry.record : entry));
