import { expect, test } from 'vitest';
import { readSitemap, toEntry } from '../src/index.ts';

test.each([
  ['https://a.test/?key=${KEY}', /url has a \$\{NAME\}.*query/],
  ['https://me:${PASSWORD}@a.test/', /url has a/],
  ['sitemap:https://a.test/${KEY}/map.xml', /url has a/],
  [{ url: 'https://a.test/', headers: { 'X-Key': 'Bearer ${KEY}' } }, /x-key has a \$\{NAME\}.*headers/i],
])('%j is rejected, since no variable is filled in there', (input, why) => {
  expect(toEntry(input, '')).toMatchObject({ type: 'rejected', why: expect.stringMatching(why) });
});

test("a body, meta and a site's own URL may hold what looks like a variable", async () => {
  const record = { url: 'https://a.test/?$top={1}', method: 'POST', body: '${a}', meta: { b: '${b}' } };
  expect(toEntry(record, '')).toMatchObject({ record });
  const entries = [];
  for (const body of ['<urlset><url><loc>https://a.test/?id=${id}</loc></url></urlset>', 'https://a.test/?id=${id}'])
    for await (const batch of readSitemap(Buffer.from(body), 'https://a.test/map')) entries.push(...batch);
  expect(entries).toMatchObject(Array(2).fill({ record: { url: 'https://a.test/?id=$%7Bid}' } }));
});
