import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerpt, extract, findLinks, Page } from '../src/index.ts';
import { answerOf, latin1, pageOf } from './page-of.ts';

const late = `<!--${'.'.repeat(20_000)}--><META http-equiv=content-type content="text/html; CharSet=koi8-r">`;

test.each([
  ['a BOM before the header', 'text/html; charset=koi8-r', '\xef\xbb\xbf\xc3\xa4', 'ä'],
  ['UTF-16 with no type', null, '\xff\xfea\0', 'a'],
  ['the header before a meta', 'text/html;charset="latin1"', '<meta charset=koi8-r>\x80', '<meta charset=koi8-r>€'],
  ['a meta, if the header is nonsense', 'text/html; charset=x', '<meta charset=koi8-r>\xc1', '<meta charset=koi8-r>а'],
  ['a late meta', 'text/html', `${late}\xc1`, `${late}а`],
  ['an XML declaration', 'image/svg+xml', '<?xml encoding="latin1"?>\xe4', '<?xml encoding="latin1"?>ä'],
  ['no meta in JSON', 'application/ld+json', '"<meta charset=koi8-r>\xc3\xa4"', '"<meta charset=koi8-r>ä"'],
  ['the last of two types', ['text/plain', 'text/html; charset=koi8-r'], '\xc1', 'а'],
  ['a script', 'application/x-javascript', 'go()', 'go()'],
  ['text with no type', null, 'plain', 'plain'],
  ['bytes with no type', null, '\x89PNG\r\n\x1a\n', null],
  ['a type that is not text', 'application/zip', 'PK', null],
  ['a label with no decoder', 'text/html; charset=iso-2022-kr', 'abc', null],
])('text: %s', (_, type, bytes, text) => {
  expect(pageOf(latin1(bytes), type).text).toBe(text);
});

test("the policy's charset is for a page that declares none", () => {
  expect(new Page('', answerOf(latin1('\xc1')), 'koi8-r').text).toBe('а');
  expect(new Page('', answerOf('ä', 'text/html; charset=utf-8'), 'koi8-r').text).toBe('ä');
});

test('plain UTF-8 is stored once', () => {
  expect(pageOf('größe').stored()).toEqual({ text: Buffer.from('größe'), raw: null });
});

test('any body is stored as text that Postgres accepts, and no byte is lost', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.constantFrom('\xef\xbb\xbf', '\xff\xfe', '\0', '\xc3\xa4', '<meta charset=gbk>', '<a href=', '>').map(latin1),
  );
  const type = fc.constantFrom(null, 'text/html', 'text/xml', 'text/plain; charset=utf-16', 'image/png');
  const property = fc.property(fc.array(piece), type, (pieces, type) => {
    const body = Buffer.concat(pieces);
    const page = pageOf(body, type);
    const { text, raw } = page.stored();
    expect(raw ?? text).toEqual(body);
    expect(text?.toString() ?? null).toBe(page.text?.replaceAll('\0', '\ufffd') ?? null);
    expect(text === null || isUtf8(text)).toBe(true);
    const derived = [
      extract(page, { all: ['*'], links: ['a@href'] }),
      findLinks(page, { follow: 'links', checkLinks: true }, { links: null, next: null }),
      excerpt(page.answer, 'utf-8'),
    ];
    expect(JSON.stringify(derived)).not.toMatch(/\\u(0000|d[89a-f])/);
  });
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test('an excerpt is short, clean text', () => {
  expect(excerpt(answerOf('é'.repeat(50_000)), 'utf-8')).toBe('é'.repeat(2048));
  expect(excerpt(answerOf(' no\x1b[2J\r\nway\0'), 'utf-8')).toBe('no\ufffd[2J\nway\ufffd');
  expect(excerpt(answerOf('Denied', 'image/png'), 'utf-8')).toBe('Denied');
  expect(excerpt(answerOf('\0\x01', 'image/png'), 'utf-8')).toBe('[2 bytes that are not text]');
});
