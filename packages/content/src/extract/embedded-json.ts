// JSON as sites write it into pages: within a script's statements, and in JavaScript's looser syntax. Nothing is run.
// The libraries for loose JSON read one whole document, round large integers, or guess at the end of a broken block.
import type { Json } from '@steadfetch/core';
import { entities } from '../libraries.ts';
import { parseJson } from '../page/json.ts';

const IGNORED = String.raw`\s+|\/\*.*?(?:\*\/|$)|\/\/\s*<!\[CDATA\[|\/\/[^\n]*|<!\[CDATA\[|<!--|-->`;
const WORD = String.raw`void 0|![01]|[\p{L}\p{N}_$.+-]+`;
/** Between values, a string ends with its line, so that a stray quote cannot hide the rest of the script. */
const STATEMENT = new RegExp(
  String.raw`(${IGNORED})|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|${WORD}|.`,
  'suy',
);
const VALUE = new RegExp(String.raw`(${IGNORED})|"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\\]*(?:\\.[^'\\]*)*'?|${WORD}|.`, 'suy');
const ESCAPE = /\\(?:u\{([\da-f]{1,5}|10[\da-f]{4})\}|u([\da-f]{4})|x([\da-f]{2})|(.))/gis;
const ESCAPED: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '\n': '' };
const CONSTANTS = new Map([
  ...['true', 'false', 'null'].map((word) => [word, word] as const),
  ...['undefined', 'void 0', 'NaN', 'Infinity', '-Infinity'].map((word) => [word, 'null'] as const),
  ['!0', 'true'],
  ['!1', 'false'],
]);

/** Every JSON value in a text, in order. A broken one is passed over whole. */
export function embeddedJson(text: string): Json[] {
  // In brackets, a lone large integer keeps its digits too.
  const strict = parseJson(`[${text}]`);
  if (Array.isArray(strict)) return strict;
  const escaped = /[[{]\s*&(quot|#0*34|#x0*22);/i.test(text.split('"', 1)[0] ?? '');
  const values = valuesIn(escaped ? entities().decodeHTMLStrict(text) : text);
  // A script often begins with a line such as `window.app = {}`.
  const filled = values.filter((value) => Object.keys(value ?? {}).length > 0);
  return filled.length > 0 ? filled : values;
}

function valuesIn(text: string): Json[] {
  const values: Json[] = [];
  let [before, previous] = ['', ';'];
  // After a broken value, a brace that follows a comma is one of its parts.
  let broken = false;
  for (let at = 0; at < text.length; ) {
    STATEMENT.lastIndex = at;
    const [token = ' ', ignored] = STATEMENT.exec(text) ?? [];
    const start = at;
    at += token.length;
    if (ignored) continue;
    const expected: boolean =
      '=(;'.includes(previous) || (previous === ',' ? !broken : previous === '}' && token === '{');
    if (expected && (token === '{' || token === '[')) {
      const { value, end } = readValue(text, start);
      if (value !== undefined) values.push(value);
      [at, broken] = [end, value === undefined];
      [before, previous] = ['', broken ? ',' : ';'];
      continue;
    }
    if (before === 'JSON.parse' && previous === '(' && /^["']/.test(token)) {
      const value = parseJson(unquote(token));
      if (value !== undefined) values.push(value);
    }
    if (token === ';') broken = false;
    [before, previous] = [previous, token];
  }
  return values;
}

/** Rewrites the object or array at `start` as strict JSON. It stops at its end, or at the first token that is code. */
function readValue(text: string, start: number): { value: Json | undefined; end: number } {
  const parts: string[] = [];
  let [at, depth] = [start, 0];
  let word: string | undefined;
  do {
    VALUE.lastIndex = at;
    const [token, ignored] = VALUE.exec(text) ?? [];
    if (token === undefined || '=(;'.includes(token)) {
      // The value is broken, but another may begin here, as in `{ state = {…} }`.
      return { value: undefined, end: at };
    }
    at += token.length;
    if (ignored) continue;
    if (word !== undefined) parts.push(token === ':' ? JSON.stringify(word) : literal(word));
    word = undefined;
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') {
      depth--;
      if (parts.at(-1) === ',') parts.pop();
    }
    if (/^["']/.test(token)) parts.push(JSON.stringify(unquote(token)));
    else if ('{}[]:,'.includes(token)) parts.push(token);
    else word = token;
  } while (depth > 0);
  return { value: parseJson(parts.join(' ')), end: at };
}

/** Minifiers write 0.5 as `.5`. A word that is no literal stays as it is, and fails as JSON. */
const literal = (word: string): string => CONSTANTS.get(word) ?? word.replace(/(?<=^-?)\./, '0.');

const unquote = (token: string): string =>
  token.slice(1, -1).replace(ESCAPE, (_, point?: string, unit?: string, byte?: string, other = '') => {
    const hex = point ?? unit ?? byte;
    return hex ? String.fromCodePoint(Number.parseInt(hex, 16)) : (ESCAPED[other] ?? other);
  });
