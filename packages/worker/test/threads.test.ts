import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { built } from '@steadfetch/testkit';
import { expect, onTestFinished, test } from 'vitest';
import { type PageInput, readContent } from '../src/page/reading/content.ts';
import { Threads } from '../src/page/reading/threads.ts';

function folderWith(files) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-test-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries<string>(files)) fs.writeFileSync(path.join(root, name), text);
  return root;
}

const pageOn = (host): PageInput => ({
  url: `http://${host}/`,
  answer: { type: 'answer', status: 200, headers: {}, body: Buffer.from('<h1>é</h1><a href=/b>b</a>') },
  rules: { charset: 'utf-8', extract: { title: 'h1' }, expect: {} },
  crawl: { follow: 'links', links: null, next: null },
});

test("a thread reads a page as the main one does, also while another host's parser hangs", async () => {
  await built('thread.js');
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const threads = new Threads(stop.signal);
  const file = path.join(folderWith({ 'h.mjs': 'export const hang = () => new Promise(() => {});' }), 'h.mjs');
  const parser = { name: 'hang', file, fields: {} as never, seconds: 1000 };
  const hanging = Array.from({ length: 20 }, () => threads.readAlone(pageOn('slow.test'), parser).catch(() => 'ended'));
  const page = pageOn('quick.test');
  const read = [await threads.readAlone(page), await threads.readShared(page)];
  expect(read).toEqual(Array(2).fill(await readContent(page)));
  expect(read[0]).toMatchObject({ data: { title: 'é' }, links: { links: [{ url: 'http://quick.test/b' }] } });
  stop.abort();
  expect(await Promise.all(hanging)).toEqual(Array(20).fill('ended'));
});
