import { execFileSync } from 'node:child_process';
import { open } from 'node:fs/promises';
import { PassThrough, Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { InputError } from '@steadfetch/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkInput, LIMITS, readInput } from '../src/index.ts';
import { collect, folder, ONE, outline, piped, read, records, SEEDED, save, TWO } from './files.ts';

test.each([
  ['old Mac line ends', `${ONE}\r${TWO}\r`],
  ['quotes and invisible spaces', `\u00a0"${ONE}"\n<${TWO}>\u200b\n`],
  ['no scheme', 'shop.test/item?size=4,5\n//shop.test/other'],
  ['comments', `# from "sales, May\n${ONE}  # large\n#${TWO}/old\n${TWO}`],
  ['a heading', `Spring list\n\nProduct URL\n${ONE}\n${TWO}`],
  ['UTF-16BE', Buffer.from(`\ufeff${ONE}\n${TWO}`, 'utf16le').swap16()],
  ['JSON Lines', `{"Url":"${ONE}"}\n"${TWO.replaceAll('/', '\\/')}"\n`],
  ['a JSON array in a fence', `\`\`\`json\n[\n"${ONE}",\n{"url":"${TWO}"}\n]\n\`\`\`\n`],
  ['indented JSON records', [ONE, TWO].map((url) => JSON.stringify({ url }, null, 2)).join('\n')],
  ['gzip in gzip', gzipSync(gzipSync(`["${ONE}","${TWO}"]`))],
])('%s', async (_, content) => {
  expect(outline(await read('list.dat', content))).toEqual([ONE, TWO]);
});

test('a bad line is named, and the lines around it are kept', async () => {
  const lines = ['not a url', ONE, 'url', 'photo.jpg', `${TWO}\tnote`, `{"url":"${TWO}","headers":{"a":"hunter2"`, TWO];
  const entries = await read('list.txt', lines.join('\r\n'));
  expect(outline(entries)).toEqual(['rejected:1', ONE, 'rejected:3', 'rejected:4', 'rejected:5', 'rejected:6', TWO]);
  expect(JSON.stringify(entries)).not.toContain('hunter2');
});

test('an argument is a URL or a sitemap, and an empty list is no error', async () => {
  expect(outline(await collect(readInput(`${TWO}#x`)))).toEqual([TWO]);
  expect(outline(await collect(readInput(`sitemap:${TWO}`)))).toEqual([`sitemap:${TWO}`]);
  expect(await read('empty.txt', '')).toEqual([]);
});

test('a list inside an object is pointed out', async () => {
  expect(await piped(`{"urls":["${ONE}"]}`)).toMatchObject([{ why: expect.stringContaining('"urls" is the list') }]);
});

test('a 64-bit id keeps its digits, and --url-column names a key', async () => {
  const record = `{"href":"${TWO}","id":9007199254740993}`;
  for (const text of [record, `[${record}]`]) {
    const entries = await read('ids.json', text, { urlColumn: 'HREF' });
    expect(records(entries)).toEqual([{ url: TWO, meta: { id: '9007199254740993' } }]);
  }
});

test('a long integer in a body is sent as the number that was written', async () => {
  const body = '{"id":1234567890123456789,"ids":[-9007199254740993,1],"text":"1234567890123456789"}';
  const record = `{"url":"${TWO}","method":"POST","body":${body},"meta":{"id":[9007199254740993]}}`;
  for (const text of [record, `[${record}]`])
    expect(records(await piped(text))).toMatchObject([{ body, meta: { id: ['9007199254740993'] } }]);
  const table = await piped(`url,meta\n${TWO},"{""id"":9007199254740993}"\n`);
  expect(records(table)).toEqual([{ url: TWO, meta: { id: '9007199254740993' } }]);
});

test.each([
  [Buffer.from(`${`${TWO}\n`.repeat(9000)}${TWO}/é\n`, 'latin1'), /:9001 is not valid utf-8.*--encoding/],
  [Buffer.from(`${TWO}\n`, 'utf16le'), /--encoding utf-16le/],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /\.xls workbook/],
  [gzipSync(`${ONE}\n${TWO}\n`).subarray(0, -9), /incomplete gzip/],
  [gzipSync(Buffer.alloc(12e6, ' ')), /times its size/],
  [`[\n"${ONE}"\n"${TWO}"]`, /:3: this is not valid JSON/],
  [`["${ONE}",`, /incomplete/],
  [`{\n  "urls": ["${ONE}"]\n}`, /give an array/],

  ['['.repeat(1000), /nested more than/],
  [`["${'x'.repeat(LIMITS.record + 70_000)}"]`, /larger than/],
])('unreadable file %# is refused before any of it is used', async (content, message) => {
  const error = await checkInput(save('bad.dat', content)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('what is no file is refused with its fix', async () => {
  await expect(checkInput(folder)).rejects.toThrow(/is a folder/);
  await expect(checkInput('shop.test/a')).rejects.toThrow('write https://shop.test/a');
  await expect(read('a.txt', TWO, { encoding: 'ansi' })).rejects.toThrow(/--encoding ansi is not known/);
});

test('--encoding reads a legacy file', async () => {
  const entries = await read('a.txt', Buffer.from(`${TWO}/\x80`, 'latin1'), { encoding: 'windows-1252' });
  expect(outline(entries)).toEqual([`${TWO}/%E2%82%AC`]);
});

test('a line past the limit is rejected, and an endless one ends the reading', async () => {
  expect(outline(await piped(`${ONE}\n${'x'.repeat(LIMITS.line + 1)}\n${TWO}`))).toEqual([ONE, 'rejected:2', TWO]);
  function* endless() {
    for (;;) yield Buffer.alloc(65_536, 'x');
  }
  await expect(collect(readInput('-', { stdin: Readable.from(endless()) }))).rejects.toThrow(/line is longer/);
});

test.each([
  ['a list', `${TWO}\n`, `${ONE}\n`],
  ['a table', `n,url\n1,"${TWO}"\n`, `2,"${ONE}"\n`],
  ['JSON Lines', `{"url":"${TWO}"}\n`, `{"url":"${ONE}"}\n`],
])('%s in a pipe that stays open is read as it comes', async (_, first, second) => {
  const stdin = new PassThrough();
  const batches = readInput('-', { stdin })[Symbol.asyncIterator]();
  stdin.write(first);
  expect(outline((await batches.next()).value)).toEqual([TWO]);
  stdin.write(second);
  expect(outline((await batches.next()).value)).toEqual([ONE]);
  await batches.return?.();
  expect(stdin.destroyed).toBe(true);
});

test('a FIFO is left alone by the check, and then read', async () => {
  const path = `${folder}/fifo`;
  execFileSync('mkfifo', [path]);
  await checkInput(path);
  const entries = collect(readInput(path));
  const writer = await open(path, 'w');
  await writer.write(`${ONE}\n${TWO}\n`);
  await writer.close();
  expect(outline(await entries)).toEqual([ONE, TWO]);
});

test('records come back the same in each JSON form, wherever the chunks are cut', async () => {
  const metas = fc.array(fc.string({ unit: 'binary' }), { minLength: 1, maxLength: 5 });
  await fc.assert(
    fc.asyncProperty(
      metas,
      fc.integer({ min: 1, max: 40 }),
      fc.constantFrom('\n', '\r\n'),
      async (notes, size, end) => {
        const given = notes.map((note) => ({ url: ONE, meta: { note } }));
        const lines = given.map((record) => JSON.stringify(record)).join(end);
        for (const text of [lines, JSON.stringify(given), JSON.stringify(given, null, 1).replaceAll('\n', end)]) {
          expect(records(await piped(text, size))).toEqual(given);
        }
        expect((await piped(lines, size)).at(-1)?.place).toBe(`stdin:${notes.length}`);
      },
    ),
    SEEDED,
  );
});

test('any text gives entries or an InputError', async () => {
  const piece = fc.constantFrom(ONE, 'url', 'a.test', 'sep=', '<urlset>', ...'",;|\t\r\n\n#{}[]<> \\:1\0');
  await fc.assert(
    fc.asyncProperty(fc.array(piece, { maxLength: 40, size: 'max' }), async (pieces) => {
      const outcome = await piped(pieces.join('')).catch((error) => error);
      if (!Array.isArray(outcome)) expect(outcome).toBeInstanceOf(InputError);
    }),
    { ...SEEDED, numRuns: 400 },
  );
});
