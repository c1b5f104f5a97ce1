import { encodings } from '@steadfetch/config';
import { InputError, UsageError } from '@steadfetch/core';
import { inMib, LIMITS } from '../limits.ts';
import type { Bytes } from './bytes.ts';

/** A line that is too long is skipped, but an endless one must end the reading. */
const ENDLESS = 16 * LIMITS.line;

export interface Line {
  number: number;
  /** Cut short if the line is longer than the limit; it is then still longer than the limit. */
  text: string;
  /** Its line end, as written. */
  end: string;
}

export const TOO_LONG = `the line is longer than ${inMib(LIMITS.line)}`;

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Whether a label names an encoding that has a decoder. */
export const isEncoding = (label: string): boolean =>
  (encodings().normalizeEncoding(label) ?? 'replacement') !== 'replacement';

/** How many line ends come before the first bad byte of a chunk. A `later` chunk may begin inside a character. */
function linesBeforeFault(chunk: Buffer | undefined, encoding: string, later: boolean): number {
  const marked = new (encodings().TextDecoder)(encoding).decode(chunk);
  return countLines(marked.slice(0, Math.max(0, marked.indexOf('\ufffd', later ? 3 : 0))));
}

/** Decodes by the BOM, else by `encoding`. */
export async function* decode(
  { start, chunks }: Bytes,
  name: string,
  { encoding = 'utf-8', fatal = true }: { encoding?: string; fatal?: boolean },
): AsyncGenerator<string> {
  if (!isEncoding(encoding)) {
    throw new UsageError(`--encoding ${encoding} is not known; use a name such as windows-1252, utf-16le or shift_jis`);
  }
  const { getBOMEncoding, TextDecoder } = encodings();
  const decoder = new TextDecoder(getBOMEncoding(Buffer.from(start, 'latin1')) ?? encoding, { fatal });
  let [line, later] = [1, false];
  const textOf = (chunk?: Buffer): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new InputError(
        `${name}:${line + linesBeforeFault(chunk, decoder.encoding, later)} is not valid ${decoder.encoding}; save the file as UTF-8, or name its encoding, such as --encoding windows-1252`,
      );
    }
  };
  for await (const chunk of chunks) {
    const text = textOf(chunk);
    [line, later] = [line + countLines(text), true];
    yield text;
  }
  yield textOf();
}

/** Splits at LF, CRLF and CR. A line is given as soon as its end has come. */
export async function* splitLines(texts: AsyncIterable<string>, name: string): AsyncGenerator<Line[]> {
  let [number, held, length] = [0, '', 0];
  let endedInCr: Line | undefined;
  const hold = (piece: string): void => {
    if (length <= LIMITS.line) held += piece;
    length += piece.length;
    if (length > ENDLESS) throw new InputError(`${name}:${number + 1}: ${TOO_LONG}; give each URL a line of its own`);
  };
  for await (const text of texts) {
    if (text === '') continue;
    const lines: Line[] = [];
    const ends = /\r\n?|\n/g;
    if (endedInCr && text.startsWith('\n')) [endedInCr.end, ends.lastIndex] = ['\r\n', 1];
    let from = ends.lastIndex;
    for (let end = ends.exec(text); end; end = ends.exec(text)) {
      hold(text.slice(from, end.index));
      lines.push({ number: ++number, text: held, end: end[0] });
      [held, length, from] = ['', 0, ends.lastIndex];
    }
    hold(text.slice(from));
    endedInCr = text.endsWith('\r') ? lines.at(-1) : undefined;
    if (lines.length > 0) yield lines;
  }
  if (length > 0) yield [{ number: number + 1, text: held, end: '' }];
}

/** Hands a chunk to a parser that counts no lines, one line at a time. */
export function feedByLine(text: string, position: { line: number }, feed: (piece: string) => void): void {
  for (const [piece] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    feed(piece);
    if (piece.endsWith('\n')) position.line++;
  }
}
