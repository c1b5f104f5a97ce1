import { expect, test } from 'vitest';
import { parseSubmission } from '../src/index.ts';

const urls = ['https://a.test/'];

test("a submission has every option of a run, under the library's names", () => {
  const same = { follow: 'links', since: 'night-*', scope: 'path', include: ['/a/*'], exclude: ['*.pdf'] };
  const submission = parseSubmission({ urls, ...same, max_depth: 0, max_pages: 9, check_links: true });
  expect(submission).toEqual({ urls, ...same, maxDepth: 0, maxPages: 9, checkLinks: true });
});

test.each([
  [{ maxDepth: 1 }, /did you mean "max_depth"/],
  [{ max_depth: '1' }, /max_depth is the text "1"/],
  [{ max_pages: 0 }, /max_pages is 0/],
  [{ scope: 'site' }, /scope is "site"; use one of host, path, domain, any/],
  [{ include: [1] }, /include must be a list of patterns/],
  [{ exclude: ['https://a.test/x'] }, /exclude .* write "a.test\/x"/],
  [{ check_links: 'yes' }, /check_links must be true or false/],
  [{ since: 7 }, /since must be the id of a run/],
])('the option %j is refused by its name', (option, message) => {
  expect(() => parseSubmission({ urls, ...option })).toThrow(message);
});

test.each([
  [
    {
      defaults: { parser: 'shop', query: { lang: 'de' } },
      targets: { 'a.test': { parser: null, browser: { hook: 'shop' } } },
    },
    null,
  ],
  [{ defaults: { parser: 'signIn' } }, /defaults.parser is "signIn".*add it to "parsers"/],
  [{ targets: { 'a.test/p/*': { browser: { hook: 'signIn' } } } }, /browser.hook is "signIn"/],
  [{ parsers: ['signIn'] }, /parsers cannot be set/],
  [{ identity: { name: 'OtherBot', contact: 'https://other.example/' } }, /identity cannot be set/],
  [{ defaults: { query: { key: '${KEY}' } } }, /query.key cannot use/],
])('a submitted policy names only the hooks that the fleet lists: %j', (policy, refusal) => {
  const submit = (fleet) => () => parseSubmission({ urls: ['https://a.test/'], policy }, fleet);
  if (refusal) expect(submit({ parsers: ['shop'] })).toThrow(refusal);
  else expect(submit({ parsers: ['shop'] })).not.toThrow();
  expect(submit({})).toThrow();
});
