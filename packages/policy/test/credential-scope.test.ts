import { expect, test } from 'vitest';
import { mayCarry } from '../src/index.ts';

const SOURCES = ['record', 'defaults', 'target'] as const;
const ALL = 'record defaults target';

// The last two columns are the sources whose credentials go, and those whose other values go.
test.each([
  ['a page', 'https://a', 'https://a', 'https://a', ALL, ALL],
  ['a page that was given as plain HTTP', 'http://a', 'http://a', 'http://a', ALL, ALL],
  ['a redirect within the origin', 'https://a', 'https://a', 'https://a/b', ALL, ALL],
  ['a redirect up to HTTPS', 'http://a', 'http://a', 'https://a', 'defaults target', 'defaults target'],
  ['a redirect down to HTTP', 'https://a', 'https://a', 'http://a', '', ''],
  ['a redirect to another port', 'https://a', 'https://a', 'https://a:8443', 'target', 'target'],
  ['a redirect to its www.', 'https://a', 'https://a', 'https://www.a', 'defaults target', 'defaults target'],
  ['a link from its www.', 'https://www.a', 'https://a', 'https://a', ALL, ALL],
  ['a link down to its www. over HTTP', 'https://a', 'http://www.a', 'http://www.a', '', ALL],
  ['a redirect to a subdomain', 'https://a', 'https://a', 'https://blog.a', 'target', 'target'],
  ['a redirect to another host', 'https://a', 'https://a', 'https://b', 'target', 'target'],
  ['a link, a link check or a probe on the host', 'https://a', 'https://a/b', 'https://a/b', ALL, ALL],
  ['a link or a sitemap on another host', 'https://a', 'https://b', 'https://b', 'record target', ALL],
  ['a link or a sitemap down to HTTP', 'https://a', 'http://a', 'http://a', '', ALL],
  ['a redirect down, after a link up', 'http://a', 'https://a', 'http://a', '', ''],
  ['robots.txt for a redirect down', 'https://a', 'http://a/robots.txt', 'http://a/robots.txt', '', ALL],
  ["a sign-in's token endpoint", 'https://a', 'https://a', 'https://id/token', 'target', 'target'],
  ["a browser's script from elsewhere", 'https://a', 'https://a', 'https://cdn/x.js', 'target', 'target'],
  ["a browser's mixed content", 'https://a', 'https://a', 'http://a/x.js', '', ''],
])('%s: from the input %s, begun at %s, to %s', (_, input, start, url, credentials, others) => {
  const descent = { inputHost: new URL(input).host, inputIsHttps: input.startsWith('https:') };
  const carried = (isCredential) =>
    SOURCES.filter((source) => mayCarry({ source, isCredential }, new URL(url), new URL(start), descent)).join(' ');
  expect([carried(true), carried(false)]).toEqual([credentials, others]);
});
