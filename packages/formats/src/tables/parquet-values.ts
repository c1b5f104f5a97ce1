// Parquet's typed values as JSON. A number that a double would round becomes text, as it does in a JSON list.
import { isUtf8 } from 'node:buffer';
import { isObject, type Json, parseExactly } from '@steadfetch/core';
import { type FileMetaData, parquetSchema, type SchemaElement } from 'hyparquet';

const DAY_MS = 86_400_000;
/** A double keeps this many decimal digits. */
const EXACT_DIGITS = 15;

export const PARSERS = {
  dateFromDays: (days: number): string | undefined => new Date(days * DAY_MS).toJSON()?.split('T')[0],
  jsonFromBytes: (bytes: Uint8Array): unknown => bytes && parseExactly(Buffer.from(bytes).toString()),
};

function jsonOf(value: unknown): Json {
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) return Buffer.from(value).toString(isUtf8(value) ? 'utf8' : 'base64');
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], jsonOf);
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, jsonOf(item)])) : null;
}

/** `stored` is the decimal without its point: an integer, or its bytes in two's complement. */
function decimalOf(stored: unknown, scale: number): Json {
  if (stored === null || stored === undefined) return null;
  const unscaled =
    stored instanceof Uint8Array
      ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${Buffer.from(stored).toString('hex')}`))
      : BigInt(stored as bigint);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  const point = digits.length - scale;
  const text = `${unscaled < 0n ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
  const significant = digits.slice(0, point) + digits.slice(point).replace(/0+$/, '');
  return significant.replace(/^0+/, '').length <= EXACT_DIGITS ? Number(text) : text;
}

function readerOf(element: SchemaElement): (value: unknown) => Json {
  // The shortest text that is the same float, so that 0.1 does not become 0.10000000149.
  const shortest = (value: number): number | undefined =>
    [6, 7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((near) => Math.fround(near) === value);
  if (element.type === 'FLOAT') return (value) => jsonOf(typeof value === 'number' ? shortest(value) : value);
  if (element.converted_type !== 'DECIMAL') return jsonOf;
  // The library would round a decimal to a double, so it is not told that the column holds one.
  element.converted_type = element.logical_type = undefined;
  return (value) => decimalOf(value, element.scale ?? 0);
}

/** A function for each column. It changes the schema in `metadata`, with which the file must then be read. */
export const columnReaders = (metadata: FileMetaData): ((value: unknown) => Json)[] =>
  parquetSchema(metadata).children.map(({ element }) => readerOf(element));
