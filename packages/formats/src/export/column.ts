import type { Json } from '@steadfetch/core';
import type { ColumnType } from './column-types.ts';
import type { Group } from './keys.ts';
import type { ExportRow } from './result-fields.ts';

export interface Column<Row = ExportRow> {
  name: string;
  type: ColumnType;
  /** Set for a key of `meta` or `data`. */
  member?: { group: Group; key: string };
  of(row: Row): Json | undefined;
}
