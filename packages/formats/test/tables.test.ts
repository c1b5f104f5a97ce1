import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ONE, outline, piped, read, records, SEEDED, TWO } from './files.ts';

test.each([
  ['semicolons, the URL first', `Ziel;n\n${ONE};a\n${TWO};b\n`],
  ['bars', `n|Where\na|${ONE}\nb|${TWO}`],
  ['a sep= line', `sep=^\r\nn^url\r\na^${ONE}\r\nb^${TWO}\r\n`],
  ['titles and empty rows', `Links of May,\nMade by,Ann\n,\nn,Ziel\na,"${ONE}"\n,\nb,${TWO}\n`],
  ['a URL in a title', `${TWO}/report\n\nn,URL\na,"${ONE}"\nb,${TWO}\n`],
  ['spaces after commas', `n, url\na, "${ONE}"\nb, ${TWO}\n`],
  ['trailing separators', `url;n\n${ONE};a;\n${TWO};b;\n`],
  ['a repeated header and comments', `n;url\na;${ONE}\n# c;${TWO}\nn;url\nb;${TWO}\n`],
  ['a commented header', `# url;n\n${ONE};a\n${TWO};b\n`],
  ['no schemes', 'n\tWebsite\na\tshop.test/item?size=4,5\nb\tshop.test/other\n'],
])('%s', async (_, text) => {
  expect(records(await piped(text))).toEqual([
    { url: ONE, meta: { n: 'a' } },
    { url: TWO, meta: { n: 'b' } },
  ]);
});

test('columns are fields or meta, and none is lost', async () => {
  const text = `#,URL,Request Class,METHOD,headers,body,note,note,,__proto__,meta
#7,${TWO},cart,post,X-A: 1,a=1, 01 ,,z,p,"{""k"":2}"`;
  const [record] = records(await read('a.csv', text));
  expect(record).toMatchObject({
    url: TWO,
    request_class: 'cart',
    method: 'POST',
    headers: { 'x-a': '1' },
    body: 'a=1',
  });
  expect(JSON.stringify(record?.meta)).toBe(
    '{"#":"#7","note":" 01 ","note_2":"","column_9":"z","__proto__":"p","k":2}',
  );
});

test.each(['Priority', 'Method', 'Body', 'Headers'])('an ordinary column called %s gets a fix', async (name) => {
  expect(await read('a.csv', `sku,url,${name}\n1,${TWO},high\n`)).toMatchObject([
    {
      type: 'rejected',
      text: TWO,
      meta: { sku: '1' },
      why: expect.stringMatching(`^${name.toLowerCase()}.*rename it`),
    },
  ]);
});

test('a broken row costs that row alone', async () => {
  const rows = [
    'url,note',
    `${TWO},"open`,
    `${TWO},x`,
    `"${ONE}","two\nlines"`,
    `${ONE},`,
    ',no url',
    `${TWO},27" wide`,
    `${TWO},"open`,
    `${TWO},y`,
  ];
  const expected = ['rejected:2', TWO, ONE, 'rejected:6', 'rejected:7', TWO, 'rejected:9', TWO];
  expect(outline(await read('a.csv', rows.join('\n')))).toEqual(expected);
});

test('with no header, a separator splits only where it cannot be part of the URL', async () => {
  expect(records(await piped(`1,shop.test/other\n`))).toEqual([{ url: TWO, meta: { column_1: '1' } }]);
  expect(outline(await piped(`${TWO},Blue lamp\n${TWO},Chair\n`))).toEqual([TWO, TWO]);
  expect(outline(await piped(`1,none\n2,${TWO}\n`))).toEqual(['rejected:1', TWO]);
  expect(outline(await read('a.csv', `${TWO},1\n${TWO},2\n`))).toEqual([TWO, TWO]);
  expect(outline(await read('a.txt', `${TWO},1\n${TWO},2\n`))).toEqual([`${TWO},1`, `${TWO},2`]);
  expect(outline(await read('a.csv', `${ONE}\n${TWO}\n`))).toEqual([ONE, TWO]);
  expect(outline(await read('a.csv', `url\n${ONE}\n${ONE}\n`))).toEqual([ONE, ONE]);
  await expect(read('a.csv', `${ONE}\n${ONE}\n`)).rejects.toThrow(/--url-column 1/);
  await expect(piped(`${TWO},1\n${TWO},2\n`)).rejects.toThrow(/--url-column 1/);
});

test('--url-column settles what is ambiguous', async () => {
  const text = `Home;Logo\n${ONE};${TWO}\n`;
  await expect(read('a.csv', text)).rejects.toThrow(/1 "Home" and 2 "Logo".*--url-column/);
  for (const urlColumn of ['logo', '2']) {
    expect(records(await read('a.csv', text, { urlColumn }))).toEqual([{ url: TWO, meta: { Home: ONE } }]);
  }
  await expect(read('a.csv', text, { urlColumn: 'lgoo' })).rejects.toThrow(/no column "lgoo".*"Logo"/);
  await expect(read('a.csv', 'user,age\nj.doe,3\n')).rejects.toThrow(/no column of URLs.*--url-column/);
  expect(outline(await read('a.csv', `Logo;Link\n${ONE};${TWO}\n`))).toEqual([TWO]);
  expect(outline(await read('a.txt', `${ONE}\n${TWO}\n`, { urlColumn: 'logo' }))).toEqual([ONE, TWO]);
});

test('cells come back as typed, whatever the separator, line end and chunk size', async () => {
  const cell = fc.string({
    unit: fc.constantFrom('a', 'é', '😀', '0', ' ', '"', ',', ';', '|', '\t', '\n', '\r\n', '{'),
  });
  const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 6 });
  const [separators, ends] = [fc.constantFrom(',', ';', '\t', '|'), fc.constantFrom('\n', '\r\n', '\r')];
  await fc.assert(
    fc.asyncProperty(rows, separators, ends, fc.integer({ min: 1, max: 99 }), async (cells, delimiter, end, size) => {
      const table = [['a', 'url', 'b'], ...cells.map(([a, b]) => [a, ONE, b])];
      const text = stringify(table, { delimiter, record_delimiter: end, quoted_match: /[\r\n]/ });
      expect(records(await piped(text, size))).toEqual(cells.map(([a, b]) => ({ url: ONE, meta: { a, b } })));
    }),
    { ...SEEDED, numRuns: 200 },
  );
});
