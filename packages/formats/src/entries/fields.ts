import { METHODS } from 'node:http';
import { bigintsAsText, isObject, parseExactly, stringifyExactly, type UrlRecord } from '@steadfetch/core';
import { LIMITS } from '../limits.ts';
import { shown } from '../url.ts';

/** The fields of a record that shape its request. */
export const REQUEST_FIELDS = ['session', 'route', 'request_class', 'priority', 'method', 'headers', 'body'] as const;
export type RequestField = (typeof REQUEST_FIELDS)[number];

const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_VALUE = /^[\t\x20-\x7e\x80-\xff]*$/;
const HOP_BY_HOP = new Set(['transfer-encoding', 'keep-alive', 'upgrade', 'expect']);
const KNOWN_METHODS = new Set([...METHODS, 'QUERY']);

export const isAbsent = (value: unknown): boolean =>
  value === undefined || value === null || (typeof value === 'string' && value.trim() === '');

/** The object that a cell spells in JSON, if it does. */
export function objectIn(cell: string): Record<string, unknown> | undefined {
  if (!cell.trimStart().startsWith('{')) return undefined;
  try {
    return bigintsAsText(parseExactly(cell)) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}

/** Sets one field of a record, or returns why the value will not do. Headers must be set before the body. */
export function setField(record: UrlRecord, field: RequestField, value: unknown, inTable: boolean): string | undefined {
  if (field === 'headers') return setHeaders(record, value);
  if (field === 'body') return setBody(record, value);
  if (typeof value !== 'string' && typeof value !== 'number') {
    return `${field} must be ${field === 'priority' ? 'a whole number' : 'text'}`;
  }
  const text = String(value).trim();
  if (field === 'priority') {
    const priority = /^[+-]?\d+(?:[.,]0{1,2})?$/.test(text) ? Number.parseInt(text, 10) : Number.NaN;
    if ((priority | 0) !== priority) return `priority "${shown(text)}" is not a whole number within ±2147483647`;
    record.priority = priority | 0;
  } else if (field === 'method') {
    const method = text.toUpperCase();
    // A sheet's "Method: card" is a valid token too, so a table is held to the registered methods.
    const valid = inTable ? KNOWN_METHODS.has(method) : TOKEN.test(text) && text.length <= LIMITS.label;
    if (!valid || method === 'CONNECT') return `method "${shown(text)}" is not an HTTP method such as GET or POST`;
    if (method !== 'GET') record.method = method;
  } else {
    if (text.length > LIMITS.label) return `${field} is longer than ${LIMITS.label} characters`;
    if (/[\p{Cc}\p{Cs}]/u.test(text)) return `${field} holds a control character or half a surrogate pair`;
    record[field] = text;
  }
  return undefined;
}

function setBody(record: UrlRecord, value: unknown): string | undefined {
  if (typeof value === 'string') record.body = value;
  else if (isObject(value) || Array.isArray(value)) {
    record.body = stringifyExactly(value);
    record.headers = { 'content-type': 'application/json', ...record.headers };
  } else return 'body must be text, or an object to send as JSON';
  return undefined;
}

function headerPairs(value: unknown): [string, unknown][] | undefined {
  if (value instanceof Headers || value instanceof Map) return [...value];
  const object = typeof value === 'string' ? objectIn(value) : value;
  if (isObject(object)) return Object.entries(object);
  if (typeof value !== 'string') return undefined;
  const lines = value.trim().split(/[\r\n]+/);
  if (!lines.every((line) => line.includes(':'))) return undefined;
  return lines.map((line) => [line.slice(0, line.indexOf(':')).trim(), line.slice(line.indexOf(':') + 1)]);
}

/** No message quotes a value, or a name that is not one: either may be a credential. */
function setHeaders(record: UrlRecord, value: unknown): string | undefined {
  const pairs = headerPairs(value);
  if (!pairs) return 'headers must be an object such as {"Accept": "text/html"}';
  const headers = new Map<string, string>();
  for (const [typed, content] of pairs) {
    if (content === null || content === undefined) continue;
    if (typeof typed !== 'string' || !TOKEN.test(typed)) return 'headers has a name that HTTP does not allow';
    const name = typed.toLowerCase();
    const label = `headers.${shown(typed)}`;
    if (!['string', 'number', 'boolean'].includes(typeof content)) return `${label} must be text`;
    const text = String(content);
    if (!HEADER_VALUE.test(text)) return `${label} holds a line break, a control character or one beyond Latin-1`;
    if (headers.has(name)) return `${label} is given twice`;
    if (HOP_BY_HOP.has(name) || (name === 'connection' && !/^\s*(?:close|keep-alive)\s*$/i.test(text))) {
      return `${label} belongs to the connection and cannot be set; remove it`;
    }
    // The length is counted from the body when the request is sent.
    if (name !== 'content-length') headers.set(name, text.trim());
  }
  if (headers.size > 0) record.headers = { ...record.headers, ...Object.fromEntries(headers) };
  return undefined;
}
