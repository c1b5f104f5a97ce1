import { execFileSync, spawn } from 'node:child_process';
import { createReadStream, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { Writable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkOutput, keysOf, needsBodies, writeLines, writeResults } from '../src/index.ts';
import { folder, SEEDED, save, TWO } from './files.ts';

const result = (changes = {}) => ({ run_id: 'r', url: TWO, state: 'ok', body: 'page', meta: {}, data: {}, ...changes });

async function exported(results, options = {}) {
  let text = '';
  const stdout = new Writable({
    write(chunk, _, done) {
      text += chunk;
      done();
    },
  });
  async function* rows() {
    yield* results;
  }
  expect(await writeResults(rows(), { stdout, keys: () => keysOf(rows(), options.extracted), ...options })).toBe(
    results.length,
  );
  return text;
}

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

test('any text survives CSV, with at most an apostrophe before it', async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'a1=-@+",;\t\r\n é') }), async (body) => {
      const [, [, cell]] = parse(await exported([result({ body })], { format: 'csv', fields: ['url', 'body'] }), {
        bom: true,
      });
      expect(cell.replace(/^'/, '')).toBe(body);
      expect(cell).not.toMatch(/^\s*[=@+]/);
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
  expect(choices.map(needsBodies)).toEqual([true, false, false, true]);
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
  await expect(writeResults(rows(), { out, stdout: process.stdout })).rejects.toBe(lost);
  expect([readFileSync(out, 'utf8'), readdirSync(folder)]).toEqual(['old', before]);
});

test('a bad destination is refused', async () => {
  await expect(checkOutput({ out: `${folder}/none/a.csv` })).rejects.toThrow(/no folder/);
  await expect(checkOutput({ out: folder })).rejects.toThrow(/is a folder/);
  await expect(checkOutput({ out: 'a.xlsx' })).rejects.toThrow(/use \.csv/);
  await expect(checkOutput({ format: 'yaml' })).rejects.toThrow(/jsonl or csv/);
});

test('a reader that leaves ends an endless export without an error', async () => {
  const head = () => spawn('head', ['-n', '1'], { stdio: ['pipe', 'ignore', 'ignore'] }).stdin;
  expect(await writeResults(endless(), { stdout: head() })).toBeGreaterThan(0);
  await expect(writeLines(endless(), head())).resolves.toBeUndefined();
});

test('a FIFO is written to where it is, and may be closed early', async () => {
  const out = `${folder}/fifo`;
  execFileSync('mkfifo', [out]);
  const [text] = await Promise.all([readFile(out, 'utf8'), exported(SHEET, { out })]);
  expect(text).toBe(await exported(SHEET));
  const reader = createReadStream(out).once('data', () => reader.destroy());
  expect(await writeResults(endless(), { out, stdout: process.stdout })).toBeGreaterThan(0);
  expect(lstatSync(out).isFIFO()).toBe(true);
});
