const MIB = 1024 * 1024;

/** The most that is read. Text is measured in characters, files in bytes. */
export const LIMITS = {
  /** One line of a list, one row of a table, or one tag of an XML file. */
  line: 4 * MIB,
  url: 65_536,
  /** One record, with its body and meta. */
  record: 4 * MIB,
  /** A session, a route or a request class. */
  label: 256,
  /** Levels of JSON or XML. */
  nesting: 64,
  /** Columns of a table or of an export: as many as a spreadsheet has. */
  columns: 16_384,
  workbook: 100 * MIB,
  /** One sheet of a workbook, unpacked. Sheets are streamed. */
  sheet: 1024 * MIB,
  /** Any other part of a workbook, such as its shared text, unpacked. These are held in memory. */
  workbookPart: 128 * MIB,
  /** A Parquet file is read one row group at a time. This is its size unpacked. */
  rowGroup: 512 * MIB,
  rowGroupRows: 20_000_000,
  /** A Parquet file that comes through a pipe or gzip, and so is held in memory. */
  pipedParquet: 100 * MIB,
  /** A fetched sitemap, unpacked. The protocol allows 50 MiB. */
  sitemap: 128 * MIB,
  /** How many times its own size a gzip file or a part of a workbook may unpack to. Real lists stay below 100. */
  expansion: 400,
} as const;

export const inMib = (size: number): string => `${size / MIB} MiB`;

/** Whether compressed data has grown as only a bomb does. Small files may grow as they like. */
export const isBomb = (packed: number, unpacked: number): boolean =>
  unpacked > 8 * MIB && unpacked > packed * LIMITS.expansion;
