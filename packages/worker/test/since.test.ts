import { Rules } from '@steadfetch/config';
import { rulesHashOf } from '@steadfetch/store';
import { expect, test } from 'vitest';
import { confirmedAnswer, confirmedPage, sharedBody, standsAsItIs, validatorsOf } from '../src/page/since.ts';

const { settings } = new Rules({}, { defaults: { store: 'body' } }).for('a.test');
const runWith = (archive = null, options = {}) => ({ options, rules: { archive } });
const earlier = { run: 1, seq: 1, size: 9, etag: '"1"', digest: 'd', form: 'f', rules_hash: rulesHashOf(settings) };
const archived = { archive: 's3://a', charset: 'utf-8' };
const notModified = { type: 'answer', status: 304, headers: { etag: '"2"' }, body: Buffer.alloc(0) };

test.each([
  [{ extract: { title: 'h1' } }, false],
  [{ expect: { selector: 'h1' } }, false],
  [{ charset: 'shift_jis' }, false],
  [{ parser: 'parse' }, false],
  [{ max_attempts: 99 }, true],
])('with %j, the hash of the rules stays the same: %s', (change, same) => {
  expect(rulesHashOf({ ...settings, ...change }) === rulesHashOf(settings)).toBe(same);
});

test.each([
  ['in Postgres, for a run with no archive', {}, null, true],
  ['in Postgres, for a run with an archive', {}, 's3://a', false],
  ["in the run's own archive", archived, 's3://a', true],
  ['in another archive', archived, 's3://b', false],
  ['in an archive, for a run with none', archived, null, false],
  ['that was not stored', { form: undefined }, null, false],
])('an earlier body %s is shared only where the run keeps its own', (_, page, archive, shared) => {
  expect(sharedBody({ ...earlier, ...page }, runWith(archive))?.form).toBe(shared ? 'f' : undefined);
});

const withParser = { ...settings, parser: 'parse' };
test.each([
  ['nothing has changed', {}, settings, {}, true],
  ['the rules have changed', { rules_hash: 'other' }, settings, {}, false],
  ['a parser may have changed', { rules_hash: rulesHashOf(withParser) }, withParser, {}, false],
  ['a crawl needs the links', {}, settings, { follow: 'host' }, false],
  ['the body is wanted and missing', { form: undefined }, settings, {}, false],
  ['the body is missing and not wanted', { form: undefined }, { ...settings, store: 'data' }, {}, true],
])('a 304 where %s', (_, page, own, options, stands) => {
  expect(standsAsItIs({ ...earlier, ...page }, own, runWith(null, options))).toBe(stands);
});

test.each([
  [{}, { 'if-none-match': '"1"' }],
  [{ last_modified: 'Monday' }, { 'if-none-match': '"1"', 'if-modified-since': 'Monday' }],
  [{ etag: undefined }, undefined],
  [{ rules_hash: 'other' }, { 'if-none-match': '"1"' }],
  [{ rules_hash: 'other', form: undefined }, undefined],
])('an earlier page with %o has the validators %j', (page, headers) => {
  expect(validatorsOf({ ...earlier, ...page }, settings, runWith())).toEqual(headers);
});

test("a 304 keeps the earlier page's body, data and type, and brings its validators up to date", () => {
  expect(confirmedPage(notModified, earlier, settings, runWith())).toMatchObject({
    response: { digest: 'd', keeps_data: true, headers: { etag: '"2"' } },
    body: { type: 'stored', form: 'f' },
    size: 9,
  });
  const stored = { headers: { etag: '"1"', 'content-type': 'text/html', refresh: '0' }, body: Buffer.from('page') };
  const answer = confirmedAnswer({ ...notModified, headers: { etag: '"2"', 'content-type': 'text/plain' } }, stored);
  expect(answer).toMatchObject({ headers: { ...stored.headers, etag: '"2"' }, body: stored.body });
});
