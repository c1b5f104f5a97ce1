import { expect, test } from 'vitest';
import { select } from '../src/index.ts';
import { pageOf } from './page-of.ts';

test.each([
  [
    'stacked headers',
    '<tr><th rowspan=2>A<th colspan=2>B<tr><th>x<th>y<tr><td>1<td colspan=2>2',
    [{ A: '1', 'B x': '2', 'B y': '2' }],
  ],
  [
    'a rowspan in the last column',
    '<tr><th>A<th>B<tr><td>1<td rowspan=0>x<tr><td>2',
    [
      { A: '1', B: 'x' },
      { A: '2', B: 'x' },
    ],
  ],
  [
    'a rowspan past its group',
    '<thead><tr><td rowspan=9>A</thead><tr><td rowspan=9>1<tfoot><tr><td>2',
    [{ A: '1' }, { A: '2' }],
  ],
  ['repeated and empty names', '<tr><td><th>A<th>A<tr><th>r<td>1', [{ 1: 'r', A: '1', A_2: null }]],
  ['a repeated header', '<tr><th>A<tr><td>1<tr><th>A<tr><td>2', [{ A: '1' }, { A: '2' }]],
  ['a header in bold', '<tr><td><b>A</b><tr><td>1', [{ A: '1' }]],
  ['no header', '<tr><th>Size<td>5', [{ 1: 'Size', 2: '5' }]],
  ['a table in a cell', '<tr><th>A<tr><td><table><tr><td>1<td>2</table>', [{ A: '1 2' }]],
  ['no rows', '<tr><th>A', []],
])('::table with %s', (_, rows, objects) =>
  expect(select(pageOf(`<table>${rows}</table>`), 'table::table')).toEqual(objects),
);

test("a table's rows are the items of each, and a number leaves out what is struck out", () => {
  const page = pageOf('<div><table><tr><th>Net price<tr><td><s>20</s> 15</table></div>');
  const fields = { text: '/Net price', price: { from: '/Net price', as: 'number' } };
  expect(select(page, { each: 'div::table', fields })).toEqual([{ text: '20 15', price: 15 }]);
});

test.each([
  ['cells', `<tr>${'<td colspan=1000 rowspan=0>'.repeat(50)}${'<tr>'.repeat(5000)}`],
  ['cells', `<tr>${'<td colspan=1000>'.repeat(50)}${'<tr><td>'.repeat(5000)}`],
  ['text', `<tr><td colspan=1000>${'x'.repeat(100_000)}`],
])('a table whose spans give too many %s is refused', (limit, rows) => {
  const page = pageOf(`<table>${rows}</table>`);
  expect([select(page, 'table::table'), page.pastLimit]).toEqual([null, expect.stringContaining(limit)]);
});
