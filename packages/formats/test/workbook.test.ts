import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { ONE, outline, piped, read, records, SEEDED, TWO } from './files.ts';

const text = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const row = (...cells: string[]) =>
  `<row>${cells.map((cell) => (cell.startsWith('<') ? cell : text(cell))).join('')}</row>`;
const relations = (type: string, targets: string[]) =>
  `<Relationships>${targets.map((target, i) => `<Relationship Id="r${i}" Type="x/${type}" Target="${target}"/>`).join('')}</Relationships>`;

function workbook(sheets: Record<string, string>, others: Record<string, string> = {}) {
  const names = Object.keys(sheets);
  const list = names.map(
    (name, i) => `<sheet name="${name}" r:id="r${i}"${name === 'Hidden' ? ' state="hidden"' : ''}/>`,
  );
  const parts = {
    'xl/workbook.xml': `<workbook><sheets>${list.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relations(
      'worksheet',
      names.map((name) => `worksheets/${name}.xml`),
    ),
    ...Object.fromEntries(names.map((name) => [`xl/worksheets/${name}.xml`, `<worksheet>${sheets[name]}</worksheet>`])),
    ...others,
  };
  return Buffer.from(zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)]))));
}

test('cells read as they were typed', async () => {
  const styled = (style: number, value: number) => `<c s="${style}"><v>${value}</v></c>`;
  const cells = [
    styled(1, 42),
    styled(2, 45_000),
    styled(3, 0.07),
    styled(0, 0.1 + 0.2),
    '<c t="b"><v>1</v></c>',
    '<c t="s"><v>0</v></c>',
  ];
  const file = workbook(
    { A: row('Stock') + row('url', 'zip', 'day', 'tax', 'price', 'sold', 'name') + row(ONE, ...cells) },
    {
      'xl/styles.xml':
        '<styleSheet><numFmts><numFmt numFmtId="170" formatCode="00000"/></numFmts><cellXfs><xf/><xf numFmtId="170"/><xf numFmtId="14"/><xf numFmtId="9"/></cellXfs></styleSheet>',
      'xl/sharedStrings.xml': '<sst><si><r><t>R&amp;</t></r><r><t>D_x000A_</t></r><rPh><t>aid</t></rPh></si></sst>',
    },
  );
  const meta = { zip: '00042', day: '2023-03-15', tax: '7%', price: '0.3', sold: 'TRUE', name: 'R&D\n' };
  expect(await read('a.xlsx', file)).toMatchObject([
    { record: { url: ONE, meta }, place: expect.stringMatching(/a\.xlsx:3$/) },
  ]);
});

test('a hyperlink is the URL, and its label is kept', async () => {
  const formula = `<c t="str"><f>HYPERLINK("${TWO}","Desk")</f><v>Desk</v></c>`;
  const file = workbook(
    {
      A: `${row('n', 'Item')}${row('a', 'Lamp')}${row('b', formula)}<hyperlinks><hyperlink ref="B2" r:id="r0"/></hyperlinks>`,
    },
    { 'xl/worksheets/_rels/A.xml.rels': relations('hyperlink', [ONE]) },
  );
  expect(records(await piped(file))).toEqual([
    { url: ONE, meta: { n: 'a', Item: 'Lamp' } },
    { url: TWO, meta: { n: 'b', Item: 'Desk' } },
  ]);
});

test('every visible sheet with a list is read, with or without a header, and notes are named', async () => {
  const list = (url: string) => row('Link') + row(url);
  const file = workbook({
    Notes: row('Source', `${TWO}/about`),
    May: list(ONE),
    Hidden: list(`${TWO}/old`),
    June: list(TWO),
    July: row('7', `${TWO}/july`),
    Cover: row('Our shops') + row('Made in May') + row(`${TWO}/home`),
  });
  const warnings: string[] = [];
  const entries = await read('book.xlsx', file, { onWarning: (warning) => warnings.push(warning) });
  expect(outline(entries)).toEqual([ONE, TWO, `${TWO}/july`]);
  expect(entries[1]?.place).toMatch(/book.xlsx\[June\]:2$/);
  expect(warnings).toEqual([expect.stringContaining('[Notes] looks like notes'), expect.stringContaining('[Cover]')]);
});

test('the workbook is found where the package says that it is', async () => {
  const parts = {
    '_rels/.rels': relations('officeDocument', ['/book/main.xml']),
    'book/main.xml': '<workbook><sheets><sheet name="A" r:id="r0"/></sheets></workbook>',
    'book/_rels/main.xml.rels': relations('worksheet', ['../first.xml']),
    'first.xml': `<worksheet>${row(ONE)}</worksheet>`,
  };
  expect(outline(await piped(workbook({ Stale: row(TWO) }, parts)))).toEqual([ONE]);
});

test('a cell with both a value and inline text is read by its type', async () => {
  const both = (type: string, value: string, inline: string) =>
    `<c t="${type}"><v>${value}</v><is><t>${inline}</t></is></c>`;
  const file = workbook({ A: row('url', 'n') + row(both('inlineStr', '0', ONE), both('n', '12', 'twelve')) });
  expect(records(await piped(file))).toEqual([{ url: ONE, meta: { n: '12' } }]);
});

test('a row whose URL is a formula with no saved value is rejected, and one whose value is empty is not', async () => {
  const [bare, empty, blank] = ['<c><f>B1</f></c>', '<c><f>B1</f><v/></c>', '<c t="str"><f>B1</f><v></v></c>'];
  const entries = await piped(
    workbook({ A: row('url', 'n') + row(ONE, bare) + row(bare) + row(empty, 'x') + row(blank) }),
  );
  expect(outline(entries)).toEqual([ONE, 'rejected:3', 'rejected:4']);
  expect(entries[2]).toMatchObject({ why: expect.stringContaining('without its value'), meta: { n: 'x' } });
});

test.each([
  [workbook({ A: row('<c><f>B1</f></c>') }), /:1: a formula was saved without its value/],
  [
    workbook({}, { '_rels/.rels': relations('officeDocument', ['a.xml']), 'a.xml': '<document/>' }),
    /not an \.xlsx workbook/,
  ],
  [workbook({ A: row('fruit', 'price') + row('fig', '3') }), /--url-column/],
  [workbook({ A: row(ONE) }).subarray(0, 200), /damaged workbook/],
  [workbook({ A: '<row/>'.repeat(2e6) }), /times its size/],
  [workbook({ A: '<row><c r="ZZZZZZ1"><v>1</v></c></row>' }), /more than 16384 cells/],
  [Buffer.from(zipSync({ 'urls.txt': strToU8(ONE) })), /not an \.xlsx workbook/],
])('workbook %# is refused', async (file, message) => {
  await expect(piped(file)).rejects.toThrow(message);
});

test('cells keep their columns when empty ones are left out', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.stringMatching(/^[a-z é]{0,2}$/), { minLength: 1, maxLength: 40, size: 'max' }),
      async (values) => {
        const letters = (i: number) => (i < 26 ? '' : 'A') + String.fromCharCode(65 + (i % 26));
        const cells = values.flatMap((value, i) =>
          value ? text(value).replace('<c', `<c r="${letters(i + 1)}2"`) : [],
        );
        const file = workbook({ A: row('url', ...values.map((_, i) => `c${i}`)) + row(ONE, ...cells) });
        const meta = Object.fromEntries(values.map((value, i) => [`c${i}`, value]));
        expect(records(await piped(file))).toEqual([{ url: ONE, meta }]);
      },
    ),
    { ...SEEDED, numRuns: 40 },
  );
});
