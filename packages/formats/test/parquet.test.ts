import fc from 'fast-check';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import { exportedBytes, result } from './exported.ts';
import { SEEDED } from './files.ts';

async function readBack(results, options = {}) {
  const file = new Uint8Array(await exportedBytes(results, { format: 'parquet', ...options })).buffer;
  return { rows: await parquetReadObjects({ file }), metadata: parquetMetadata(file) };
}

const column = async (values) =>
  (
    await readBack(
      values.map((x) => result({ data: { x } })),
      { fields: ['x'] },
    )
  ).rows.map(({ x }) => x ?? null);

test.each([
  [
    [null, 1],
    [null, 1n],
  ],
  [
    [1, 2.5],
    [1, 2.5],
  ],
  [
    [1, 1e300],
    [1, 1e300],
  ],
  [
    [true, null],
    [true, null],
  ],
  [
    ['007', '1.50'],
    ['007', '1.50'],
  ],
  [
    [1, 'n/a', true, { a: 1 }],
    ['1', 'n/a', 'true', '{"a":1}'],
  ],
  [
    [[], null, [1, null]],
    [[], null, [1n, null]],
  ],
  [
    [[1], ['a']],
    [['1'], ['a']],
  ],
  [
    [[1], { a: [2] }],
    [[1], { a: [2] }],
  ],
  [[null], [null]],
])('a column of %j has one type that loses nothing', async (values, read) => {
  expect(await column(values)).toEqual(read);
});

test('any JSON values can share a column', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.jsonValue({ maxDepth: 2 }), { minLength: 1, maxLength: 4 }), async (values) => {
      expect((await column(values)).map((value) => value === null)).toEqual(values.map((value) => value === null));
    }),
    SEEDED,
  );
});

test('a type that shows only in a later row group holds for the whole file', async () => {
  const fetched_at = '2026-03-01T10:00:00.123Z';
  const pages = [
    result({ body: 'x'.repeat(5e6), data: { 'a.b': null } }),
    result({ data: { 'a.b': 3 }, http_status: 200, changed: false, fetched_at }),
  ];
  const { rows, metadata } = await readBack(pages, {
    fields: ['body', 'data', 'a.b', 'http_status', 'changed', 'fetched_at'],
  });
  expect(metadata.row_groups).toHaveLength(2);
  expect(rows[1]).toEqual({
    body: 'page',
    'a.b': 3n,
    http_status: 200n,
    changed: false,
    fetched_at: new Date(fetched_at),
  });
});

test('no results make a file with the columns and no rows', async () => {
  const { rows, metadata } = await readBack([], { extracted: ['price'] });
  expect([rows, metadata.schema.slice(1, 4).map(({ name }) => name)]).toEqual([[], ['url', 'price', 'state']]);
});

test('a value that came after the types were found is never bent to fit', async () => {
  const surveyed = [result({ data: { x: 1 } })];
  await expect(readBack([result({ data: { x: 1.5 } })], { surveyed })).rejects.toThrow('export it again');
});
