import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterAll, expect, test } from 'vitest';
import { readInput } from '../src/index.ts';

const folder = mkdtempSync(path.join(tmpdir(), 'parquet-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(bytes, options) {
  const file = path.join(folder, 'list');
  writeFileSync(file, bytes);
  const entries = [];
  for await (const batch of readInput(file, options)) entries.push(...batch);
  return entries;
}
const parquet = (columns, more) =>
  Buffer.from(
    parquetWriteBuffer({ columnData: Object.entries(columns).map(([name, data]) => ({ name, data })), ...more }),
  );

const LIST = parquet(
  {
    link: ['https://a.test/1', 'not a url', 'https://a.test/3'],
    id: [7n, 8n, 9007199254740993n],
    seen: [new Date(0), null, null],
    priority: [5, null, null],
  },
  { rowGroupSize: 2 },
);

test.each([
  ['plain', LIST],
  ['gzipped', gzipSync(LIST)],
])('a %s Parquet file is a list, whose other columns keep their types', async (_, bytes) => {
  expect(await read(bytes)).toMatchObject([
    { record: { url: 'https://a.test/1', priority: 5, meta: { id: 7, seen: '1970-01-01T00:00:00.000Z' } } },
    { type: 'rejected', place: expect.stringMatching(/list:2$/) },
    { record: { url: 'https://a.test/3', meta: { id: '9007199254740993', seen: null } } },
  ]);
});

test('a decimal keeps its digits', async () => {
  const schema = [
    { name: 'root', num_children: 2 },
    { name: 'url', type: 'BYTE_ARRAY', converted_type: 'UTF8', repetition_type: 'REQUIRED' },
    { name: 'n', type: 'INT64', converted_type: 'DECIMAL', scale: 2, precision: 18, repetition_type: 'REQUIRED' },
  ];
  const entries = await read(parquet({ url: ['a.test', 'b.test'], n: [-5n, 123456789012345678n] }, { schema }));
  expect(entries.map(({ record }) => record.meta.n)).toEqual([-0.05, '1234567890123456.78']);
});

test.each([
  [LIST.subarray(0, -20), {}, /damaged, incomplete/],
  [LIST, { urlColumn: 'address' }, /no column "address".*"link"/],
  [parquet({ a: ['https://a.test/'], b: ['https://b.test/'] }), {}, /could each be the URL/],
])('a file that cannot be used says why (%#)', async (bytes, options, message) => {
  await expect(read(bytes, options)).rejects.toThrow(message);
});
