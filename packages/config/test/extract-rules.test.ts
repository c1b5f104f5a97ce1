import { expect, test } from 'vitest';
import { parsePolicy } from '../src/index.ts';
import { extractRuleProblem } from '../src/schema/extract-rules.ts';

test.each([
  'a@href',
  'a[title="::text"]',
  'dc\\:\\:x',
  'main ::markdown',
  '::jsonld(https://schema.org/Book)/@id',
  '/a::b',
])('%s is a rule', (rule) => expect(extractRuleProblem(rule)).toBeUndefined());

test.each([
  ['p::before', /write one of ::text, ::html/],
  ['.//a', /XPath/],
  ['p'.repeat(16_385), /longer than 16384/],
])('refusal %#', (rule, message) => expect(extractRuleProblem(rule)).toMatch(message));

test.each([
  ['as: nubmer', /^p:5: defaults.extract.price.as must be one of .*did you mean "number"/],
  ['as: float', /did you mean "number"/],
  ['locale: de_DE', /^p:5: .*did you mean "de-DE"/],
  ['locale: xx', /^p:5: .*must be a known language/],
  ['locale: en-XY', /^p:5: .*must be a known language/],
  ["match: '(a'", /^p:5: .*is a bad pattern.*backslash/],
  ["match: '(?<=a)b'", /^p:5: .*in a group/],
  ['mach: a', /did you mean "match"/],
])('a typed rule with %s is refused', (line, message) => {
  const policy = `defaults:\n  extract:\n    price:\n      from: .price\n      ${line}`;
  expect(() => parsePolicy(Buffer.from(policy), 'p')).toThrow(message);
});
