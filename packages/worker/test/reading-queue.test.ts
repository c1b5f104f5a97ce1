import { afterEach, expect, test, vi } from 'vitest';
import { readContent } from '../src/page/reading/content.ts';
import { PAGES_AHEAD, ReadingQueue } from '../src/page/reading/queue.ts';

afterEach(() => vi.restoreAllMocks());

const page = (n) => ({
  url: 'http://a.test/',
  askedUrl: 'http://a.test/',
  answer: { type: 'answer', status: 200, headers: {}, body: Buffer.from(`<h1>${n}</h1>`) },
  rules: { charset: 'utf-8', extract: { n: 'h1' }, expect: {} },
  crawl: null,
});

/** Reads `count` pages on a clock that moves 2 ms each time that it is looked at. */
async function readAll(count, threads) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 2));
  const seen = { handed: 0, atOnce: 0, most: 0 };
  const queue = new ReadingQueue(threads, async (input) => {
    seen.handed++;
    seen.most = Math.max(seen.most, ++seen.atOnce);
    await new Promise(setImmediate);
    seen.atOnce--;
    return readContent(input);
  });
  const numbers = Array.from({ length: count }, (_, n) => String(n));
  const readings = await Promise.all(numbers.map((n) => queue.read(page(n))));
  expect(readings.map(({ data }) => data.n)).toEqual(numbers);
  return seen;
}

test('a short backlog, and any backlog on one core, is read with no thread', async () => {
  expect([(await readAll(50, 3)).handed, (await readAll(600, 0)).handed]).toEqual([0, 0]);
});

test('a long backlog is shared with the threads, which get only so many pages ahead', async () => {
  expect((await readAll(600, 2)).most).toBe(2 * PAGES_AHEAD);
});
