import { execFileSync, spawn } from 'node:child_process';
import { createReadStream, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { parseInKeyOrder } from '@steadfetch/core';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkOutput, choicesOf, keysOf, partialNameOf, showsBodies, writeLines, writeResults } from '../src/index.ts';
import { exported, result } from './exported.ts';
import { folder, read, SEEDED, save, TWO } from './files.ts';

const check = async (options) => checkOutput(choicesOf(options), {});
const write = (rows, options, stream = process.stdout) =>
  writeResults(rows, choicesOf(options), () => keysOf([]), stream);

async function* endless() {
  for (;;) yield result();
}

const SHEET = [
  result({ meta: { sku: '01', state: 'TX', name: 'Lamp' }, data: { price: -2.5, name: 'LAMP', tags: ['a'] } }),
  result({ meta: { late: 'x' } }),
];

test("CSV gives the user's columns first, and no body", async () => {
  const text = await exported(SHEET, { format: 'csv' });
  const [header, first] = parse(text, { bom: true });
  expect(text.startsWith('\ufeff')).toBe(true);
  expect(header.slice(0, 9).join()).toBe('sku,meta.state,meta.name,late,url,price,data.name,tags,state');
  expect(first.slice(0, 9)).toEqual(['01', 'TX', 'Lamp', '', TWO, '-2.5', 'LAMP', '["a"]', 'ok']);
  expect(first).not.toContain('page');
});

test('formulas stay text, in headers too, and numbers stay numbers', async () => {
  const meta = { '=a': '@b', c: ' +1', d: '-1+1', e: '-3.50', f: 'x;=1' };
  expect(await exported([result({ meta })], { format: 'csv', fields: ['meta'] })).toBe(
    `\ufeff'=a,c,d,e,f\n'@b,' +1,'-1+1,-3.50,"x;=1"\n`,
  );
});

test('a signed value gets no apostrophe, and whatever could be a formula does', async () => {
  const values = [
    '-',
    '+',
    '+49 30 1234567',
    '+1 (555) 123-4567',
    '-20 %',
    '-5 °C',
    '-$4.00',
    '-1.299,00 €',
    '+3 km/h',
    '-.5',
    '-1e-5',
    '- 12 EUR',
  ];
  const formulas = [
    '-A1',
    '-$A$1',
    '-A$1',
    '+SUM(1)',
    '-1+1',
    '-2 - 3',
    '-2*A1',
    '-1 A1',
    "-2+3+cmd|' /C calc'!A0",
    '+1 PI()',
    '-5\n=1',
    '--1',
    '\t-1',
  ];
  const rows = [...values, ...formulas].map((body) => result({ body }));
  const [, ...cells] = parse(await exported(rows, { format: 'csv', fields: ['body'] }), { bom: true });
  expect(cells.flat()).toEqual([...values, ...formulas.map((text) => `'${text}`)]);
});

test('names that differ only in letter case count as one name', async () => {
  const pages = [result({ meta: { State: 'NY', Name: 'a', Depth: 1, id: 2, ID: 3 }, data: { name: 'b' } })];
  const header = async (fields) => parse(await exported(pages, { format: 'csv', fields }), { bom: true })[0];
  expect((await header([])).join()).toMatch(/^meta.State,meta.Name,Depth,id,ID_2,url,data.name,state,.*,result.depth,/);
  expect(await header(['State', 'state', 'ID_2', 'Name'])).toEqual(['meta.State', 'state', 'ID_2', 'Name']);
});

test('results that must not replace a file get a name beside it', async () => {
  const names = ['a.b.csv', 'a.jsonl.gz', 'plain', '.hidden'].map((name) => save(name, ''));
  const partial = await Promise.all(
    [...names, `${folder}/absent.csv`, '/dev/null', '-'].map((name) => partialNameOf(name)),
  );
  expect(partial.map((name) => name?.slice(folder.length + 1))).toEqual([
    'a.b.partial.csv',
    'a.partial.jsonl.gz',
    'plain.partial',
    '.hidden.partial',
    undefined,
    undefined,
    undefined,
  ]);
});

test('any text survives CSV, with at most an apostrophe before it', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'a1=-@+",;\t\r\n é') }), async (body) => {
      const [, [, cell]] = parse(await exported([result({ body })], { format: 'csv', fields: ['url', 'body'] }), {
        bom: true,
      });
      expect(cell.replace(/^'/, '')).toBe(body);
      expect(cell).not.toMatch(/^\s*[=@]|^\s*[+-].*[=@+"]/s);
    }),
    SEEDED,
  );
});

test('fields choose and order, and an unknown one gets the nearest name', async () => {
  const [line] = (await exported(SHEET, { fields: ['price', 'meta.state', 'state', 'late'] })).split('\n');
  expect(line).toBe('{"price":-2.5,"meta.state":"TX","state":"ok","late":null}');
  await expect(exported(SHEET, { fields: ['prise'] })).rejects.toThrow('did you mean "price"');
  await expect(exported(SHEET, { fields: ['name'] })).rejects.toThrow('write meta.name or data.name');
  await expect(exported(SHEET, { fields: ['wholesale'] })).rejects.toThrow('there are url, state');
  expect(await exported([], { format: 'csv', fields: ['meta', 'data.price'] })).toBe('\ufeffdata.price\n');
  expect(await exported([], { format: 'csv', fields: ['data'], extracted: ['price'] })).toBe('\ufeffprice\n');
});

test('bodies are needed only where they are shown', () => {
  const choices = [{}, { fields: ['url'] }, { out: 'a.CSV.gz' }, { format: 'csv', fields: ['body_base64'] }];
  expect(choices.map(choicesOf).map(showsBodies)).toEqual([true, false, false, true]);
});

test('a file has the bytes of stdout, and a link to it stays a link', async () => {
  await exported(SHEET, { out: `${folder}/a.csv.gz` });
  expect(gunzipSync(readFileSync(`${folder}/a.csv.gz`)).toString()).toBe(await exported(SHEET, { format: 'csv' }));
  symlinkSync(save('real.jsonl', ''), `${folder}/link.jsonl`);
  await exported(SHEET, { out: `${folder}/link.jsonl` });
  expect(readFileSync(`${folder}/real.jsonl`, 'utf8')).toBe(await exported(SHEET, { out: '/dev/stdout' }));
  expect(lstatSync(`${folder}/link.jsonl`).isSymbolicLink()).toBe(true);
});

test('a failed export leaves the old file and nothing else', async () => {
  const out = save('kept.jsonl', 'old');
  const before = readdirSync(folder);
  const lost = Object.assign(new Error('connection lost'), { code: 'ECONNRESET' });
  async function* rows() {
    yield result({ body: 'x'.repeat(200_000) });
    throw lost;
  }
  await expect(write(rows(), { out })).rejects.toBe(lost);
  expect([readFileSync(out, 'utf8'), readdirSync(folder)]).toEqual(['old', before]);
});

test('a bad destination is refused', async () => {
  await expect(check({ out: `${folder}/none/a.csv` })).rejects.toThrow(/no folder/);
  await expect(check({ out: folder })).rejects.toThrow(/is a folder/);
  await expect(check({ out: 'a.xlsx' })).rejects.toThrow(/use \.csv/);
  await expect(check({ out: 'a.parquet.gz' })).rejects.toThrow(/leave \.gz out/);
  await expect(check({ files: save('taken', '') })).rejects.toThrow(/a file is in the way/);
  await expect(checkOutput(choicesOf({ format: 'parquet' }), { isTTY: true })).rejects.toThrow(/terminal/);
  await expect(check({ format: 'yaml' })).rejects.toThrow(/jsonl or csv/);
});

test('a reader that leaves ends an endless export without an error', async () => {
  const head = () => spawn('head', ['-n', '1'], { stdio: ['pipe', 'ignore', 'ignore'] }).stdin;
  expect(await write(endless(), {}, head())).toBeGreaterThan(0);
  await expect(writeLines(endless(), head())).resolves.toBeUndefined();
});

test('a FIFO is written to where it is, and may be closed early', async () => {
  const out = `${folder}/fifo`;
  execFileSync('mkfifo', [out]);
  const [text] = await Promise.all([readFile(out, 'utf8'), exported(SHEET, { out })]);
  expect(text).toBe(await exported(SHEET));
  const reader = createReadStream(out).once('data', () => reader.destroy());
  expect(await write(endless(), { out })).toBeGreaterThan(0);
  expect(lstatSync(out).isFIFO()).toBe(true);
});

test('numbered columns keep their place, from the header to the export', async () => {
  const [{ record }] = await read('years.csv', `sku,2025,url,2024\na,2,${TWO},1\n`);
  const meta = parseInKeyOrder(JSON.stringify(record.meta));
  expect(await exported([result({ meta })], { format: 'csv', fields: ['meta'] })).toBe('\ufeffsku,2025,2024\na,2,1\n');
  expect(await exported([result({ meta })], { fields: ['state', '2024'] })).toBe('{"state":"ok","2024":"1"}\n');
  const tricky = '{"a":{"7":"}"},"b\\":":["c",{"1":2}],"3":"\\"4\\":","__proto__":1}';
  expect(JSON.stringify(parseInKeyOrder(tricky))).toBe(tricky);
});

test('rows are flat, and an item keeps names that a result has too', async () => {
  const items = [{ url: '/a', shop: 'x' }, null, { state: 'new', sizes: [1] }];
  const pages = [result({ meta: { shop: 'north', n: 1 }, data: { items } }), result({ data: { items: null } })];
  const lines = async (options, from = pages) =>
    (await exported(from, { rows: 'items', ...options })).trim().split('\n');
  expect(await lines({ format: 'csv' })).toEqual([
    'url,data.shop,state,sizes,meta.shop,n,page_url',
    `/a,x,,,north,1,${TWO}`,
    `,,new,[1],north,1,${TWO}`,
  ]);
  expect((await lines({ fields: ['state', 'result.state', 'run_id'] }))[1]).toBe(
    '{"state":"new","result.state":"ok","run_id":"r"}',
  );
  const odd = [result({ data: { items: ['a'] } }), result({ data: { items: { page_url: 'own' } } })];
  expect(await lines({ format: 'csv' }, odd)).toEqual(['items,page_url,result.page_url', `a,,${TWO}`, `,own,${TWO}`]);
});

test('a newer field comes last, and leaves its name to a key of meta', async () => {
  const pages = [result({ meta: { file: 'mine' }, file: 'a.html' })];
  const [row] = parse(await exported(pages, { format: 'csv', files: folder }), { bom: true, columns: true });
  expect([Object.entries(row)[0], Object.entries(row).at(-1)]).toEqual([
    ['file', 'mine'],
    ['result.file', 'a.html'],
  ]);
  expect(await exported(pages, { files: folder, fields: ['file', 'result.file'] })).toBe(
    '{"file":"mine","result.file":"a.html"}\n',
  );
  await expect(exported([result()], { fields: ['file'] })).rejects.toThrow('add --files');
});
