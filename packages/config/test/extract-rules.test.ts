import { expect, test } from 'vitest';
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
