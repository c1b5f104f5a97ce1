import { type Json, UsageError } from '@steadfetch/core';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import type { Column } from './column.ts';
import { type ColumnType, isList, itemType, type Scalar, typeOf, widen } from './column-types.ts';

/** A row group is held in memory at several times its size, so it ends at about this many bytes. */
const GROUP_BYTES = 4 << 20;
/** What a value counts for beside its text. */
const VALUE_BYTES = 32;

const PARQUET_TYPES: Record<Scalar | 'json', Omit<SchemaElement, 'name'>> = {
  boolean: { type: 'BOOLEAN' },
  integer: { type: 'INT64' },
  double: { type: 'DOUBLE' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  json: { type: 'BYTE_ARRAY', converted_type: 'JSON' },
  date: { type: 'INT32', converted_type: 'DATE' },
  'local timestamp': { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit: 'MILLIS' } },
  timestamp: {
    type: 'INT64',
    converted_type: 'TIMESTAMP_MILLIS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MILLIS' },
  },
};

/** Parquet needs a type even for a column with no value. */
const storedAs = (type: ColumnType): ColumnType => type.replace('null', 'text') as ColumnType;

function schemaOf(name: string, type: ColumnType): SchemaElement[] {
  if (!isList(type)) return [{ name, repetition_type: 'OPTIONAL', ...PARQUET_TYPES[type as Scalar | 'json'] }];
  return [
    { name, repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    ...schemaOf('element', itemType(type)),
  ];
}

function converted(value: Json, type: ColumnType): unknown {
  if (value === null) return null;
  if (type === 'text') return typeof value === 'string' ? value : JSON.stringify(value);
  if (type === 'integer') return BigInt(value as number);
  if (type === 'timestamp' || type === 'date') return new Date(value as string);
  if (type === 'local timestamp')
    return BigInt(Date.parse((value as string).includes('T') ? `${value}Z` : (value as string)));
  return isList(type) ? (value as Json[]).map((item) => converted(item, itemType(type))) : value;
}

function cellOf(value: Json, { name, type }: Pick<Column, 'name' | 'type'>): unknown {
  // The types were found by an earlier reading, and a run that is not done may have stored a page since then.
  if (type !== 'text' && widen(type, typeOf(value, type)) !== type)
    throw new UsageError(`"${name}" got a value of another type while the run was exported; export it again`);
  return converted(value, type);
}

function sizeOf(value: Json): number {
  if (typeof value === 'string') return VALUE_BYTES + value.length;
  if (typeof value !== 'object' || value === null) return VALUE_BYTES;
  return Object.values(value).reduce((sum: number, inner) => sum + sizeOf(inner), 2 * VALUE_BYTES);
}

/** The bytes of a Parquet file, one row group at a time. */
export async function* parquet<Row>(rows: AsyncIterable<Row>, chosen: Column<Row>[]): AsyncGenerator<Uint8Array> {
  // `--fields meta,sku` names one column twice, which Parquet does not allow.
  const columns = [...new Map(chosen.map((column) => [column.name, column])).values()].map((column) => ({
    ...column,
    type: storedAs(column.type),
    cells: [] as unknown[],
  }));
  if (columns.length === 0) throw new UsageError('--fields gives no column, and Parquet needs one; add url to it');
  const writer = new ByteWriter();
  const schema = [
    { name: 'root', num_children: columns.length },
    ...columns.flatMap(({ name, type }) => schemaOf(name, type)),
  ];
  const file = new ParquetWriter({ writer, schema, createdBy: 'steadfetch' });
  const written = (): Uint8Array => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  const writeGroup = (): unknown =>
    file.write({
      // The least and greatest value of each group stay in memory until the end, which for text could be whole pages.
      columnData: columns.map(({ name, type, cells }) => ({
        name,
        data: cells.splice(0),
        statistics: !/text|json/.test(type),
      })),
      rowGroupSize: GROUP_BYTES,
    });

  let size = 0;
  for await (const row of rows) {
    for (const column of columns) {
      const value = column.of(row) ?? null;
      column.cells.push(cellOf(value, column));
      size += sizeOf(value);
    }
    if (size < GROUP_BYTES) continue;
    await writeGroup();
    size = 0;
    yield written();
  }
  await writeGroup();
  await file.finish();
  yield written();
}
