import { isUtf8 } from 'node:buffer';
import type { JsonObject } from '@steadfetch/core';
import { Page } from './page.ts';

/** What a decoder puts for bytes that it cannot read, also as it is escaped in a URL. */
const REPLACEMENT = /\ufffd|%EF%BF%BD/;

/** Says in words which value the policy's `charset` has garbled, in a page that declares no encoding of its own. */
export function garbled(page: Page, data: JsonObject): string | null {
  const { url, answer, encoding } = page;
  if (encoding === 'UTF-8' && isUtf8(answer.body)) return null;
  if (!page.text?.includes('\ufffd')) return null;
  const field = Object.keys(data).find((name) => REPLACEMENT.test(JSON.stringify(data[name])));
  const other = encoding === 'UTF-8' ? 'windows-1252' : 'utf-8';
  const isDeclared = new Page(url, answer, other).encoding === encoding;
  if (field === undefined || isDeclared) return null;
  return (
    `the page declares no encoding and is not valid ${encoding}, which garbles the field ${JSON.stringify(field)}; ` +
    `set charset to its encoding, such as ${other}`
  );
}
