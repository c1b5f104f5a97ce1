import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSitemap } from '../src/index.ts';
import { collect, ONE, outline, piped, SEEDED, TWO } from './files.ts';

const fetched = async (body: string | Buffer) =>
  outline(await collect(readSitemap(Buffer.from(body), 'https://shop.test/map')));

test.each([
  [
    'prefixes and extensions',
    `\n\n<s:urlset><s:url><i:image><i:loc>${TWO}.png</i:loc></i:image><s:loc>${ONE}</s:loc></s:url><s:url><s:loc> <![CDATA[${TWO}]]>\n</s:loc></s:url></s:urlset>`,
  ],
  ['gzipped text', gzipSync(`\ufeff${ONE}\r\n\r\n${TWO}`)],
  [
    'a path, and a bad byte elsewhere',
    Buffer.from(`<urlset><!-- \xff --><url><loc>${ONE}</loc></url><url><loc>/other</loc></url></urlset>`, 'latin1'),
  ],
  [
    'RSS',
    `<rss><channel><link>${TWO}/home</link><image><url>${TWO}.png</url></image><item><link>${ONE}</link></item><item><link>${TWO}</link></item></channel></rss>`,
  ],
  [
    'Atom',
    `<feed><link href="${TWO}/home"/><entry><link rel="edit" href="${TWO}/edit"/><link href="${ONE}"/></entry><entry><link rel="alternate" href="${TWO}"/></entry></feed>`,
  ],
])('%s', async (_, body) => {
  expect(await fetched(body)).toEqual([ONE, TWO]);
});

test("a feed's links may be relative, and an item with no link has its permalink", async () => {
  const rss = `<rss><channel><item><guid>${TWO}/id</guid><link>posts/1.html</link></item><item><guid>${ONE}</guid></item>
    <item><guid isPermaLink="false">${TWO}</guid></item><item><guid>1234</guid></item></channel></rss>`;
  expect(await fetched(rss)).toEqual(['https://shop.test/posts/1.html', ONE, 'rejected:2', 'rejected:2']);
  const atom = `<feed xml:base="/blog/"><entry xml:base="2026/"><link href="../a"/></entry><entry><link href="b.en"/></entry></feed>`;
  expect(await fetched(atom)).toEqual(['https://shop.test/blog/a', 'https://shop.test/blog/b.en']);
});

test('an index gives sitemaps, and a bad item is named by its line', async () => {
  const index = `<sitemapindex>\n<sitemap><loc>${TWO}</loc></sitemap>\n<sitemap/>\n<sitemap><loc>file:///a</loc></sitemap></sitemapindex>`;
  expect(await fetched(index)).toEqual([`sitemap:${TWO}`, 'rejected:3', 'rejected:4']);
});

test('a declared encoding is obeyed', async () => {
  const xml = `<?xml version="1.0" encoding="ISO-8859-1"?><urlset><url><loc>${TWO}/é</loc></url></urlset>`;
  expect(await fetched(Buffer.from(xml, 'latin1'))).toEqual([`${TWO}/%C3%A9`]);
});

test('a site cannot choose a method or headers', async () => {
  expect(await fetched(`${ONE}\n{"url":"${TWO}","method":"DELETE"}`)).toEqual([ONE, 'rejected:2']);
});

test.each([
  ['<!doctype html><html><body>Gone</body></html>', /an HTML page/],
  ['Not found', /not a sitemap/],
  ['', /not a sitemap/],
  [`<urlset><url><loc>${TWO}`, /incomplete/],
  [`<urlset>${'<a>'.repeat(99)}`, /nested/],
  [`<urlset><url><loc>${'x'.repeat(5e6)}`, /longer than/],
])('body %# is refused', async (body, message) => {
  await expect(fetched(body)).rejects.toThrow(message);
});

test('escaped URLs come back whole, wherever the chunks are cut', async () => {
  const urls = fc.array(fc.webQueryParameters().map((query) => new URL(`${TWO}?${query}`).href));
  await fc.assert(
    fc.asyncProperty(urls, fc.integer({ min: 1, max: 50 }), async (given, size) => {
      const items = given.map(
        (url) => `<url><loc>${url.replaceAll('&', '&amp;').replaceAll('=', '&#61;')}</loc></url>`,
      );
      expect(outline(await piped(`<urlset>${items.join('\n')}</urlset>`, size))).toEqual(given);
    }),
    SEEDED,
  );
});
