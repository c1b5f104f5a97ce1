import { rulesOf } from '@steadfetch/config';
import { expect, test } from 'vitest';
import { groupLinks } from '../src/crawl/link-groups.ts';

const URL = 'http://api.test/search';
const options = { follow: 'next' };
const run = { rules: rulesOf({}, { policy: {}, options }), options };
const requestOf = (key, body) => ({ method: 'POST', body, headers: { 'idempotency-key': key } });

function keyOfNext(pageKey, body) {
  const seed = { url: URL, finalUrl: URL, request: requestOf('mine', 'page=1'), inSession: false };
  const page = { url: URL, finalUrl: URL, request: requestOf(pageKey, ''), session: null, sameBody: false, seed };
  const found = { links: [{ url: URL, kind: 'cursor', repeats: { body } }], nofollow: false, rules: {} };
  return JSON.parse(groupLinks(page, found, [], run).groups[0].request).headers['idempotency-key'];
}

test('each page of a POST has an Idempotency-Key of its own, whichever page led to it', () => {
  const [second, third] = [keyOfNext('mine', 'page=2'), keyOfNext('mine', 'page=3')];
  expect(new Set(['mine', second, third]).size).toBe(3);
  expect(keyOfNext(third, 'page=2')).toBe(second);
});
