import type { Answer } from '@steadfetch/core';
import { Page } from './page.ts';

const EXCERPT_CHARS = 2048;
/** Enough for that many characters in any encoding. */
const EXCERPT_BYTES = 4 * EXCERPT_CHARS + 4;

/** The start of a body, as text with no control character that a terminal or Postgres would mind. */
export function excerpt(answer: Answer, charset: string): string {
  const body = answer.body.subarray(0, EXCERPT_BYTES);
  const declared = new Page('', { ...answer, body }, charset);
  // Error pages often come under the type of what was asked for, such as an image.
  const text = declared.text ?? new Page('', { ...answer, body, headers: {} }, charset).text;
  if (text === null) return `[${answer.body.length} bytes that are not text]`;
  return text
    .slice(0, EXCERPT_CHARS)
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\t\n]|\p{Surrogate}/gu, '\ufffd')
    .trim();
}
