import { encodings } from '@steadfetch/config';
import { InputError, UsageError } from '@steadfetch/core';
import type { Bytes } from './bytes.ts';
import { inMib, LIMITS } from './limits.ts';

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

/** Decodes by the BOM, else `encoding`, else an XML declaration, else as UTF-8. */
export async function* decode(
  { start, chunks }: Bytes,
  name: string,
  { encoding, fatal = true }: { encoding?: string; fatal?: boolean },
): AsyncGenerator<string> {
  const { getBOMEncoding, normalizeEncoding, TextDecoder } = encodings();
  const known = (label: string): boolean => (normalizeEncoding(label) ?? 'replacement') !== 'replacement';
  if (encoding !== undefined && !known(encoding)) {
    throw new UsageError(`--encoding ${encoding} is not known; use a name such as windows-1252, utf-16le or shift_jis`);
  }
  // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
  const declared = /^\s*<\?xml[^>]*encoding=["'](?!utf-?16)([\w-]+)/i.exec(start)?.[1] ?? '';
  const label = getBOMEncoding(Buffer.from(start, 'latin1')) ?? encoding ?? (known(declared) ? declared : 'utf-8');
  const decoder = new TextDecoder(label, { fatal });
  let line = 1;
  let first = true;
  const textOf = (chunk?: Buffer): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const lenient = new TextDecoder(label).decode(chunk);
      // The chunk may begin inside a character.
      line += countLines(lenient.slice(0, Math.max(0, lenient.indexOf('\ufffd', first ? 0 : 3))));
      throw new InputError(
        `${name}:${line} is not valid ${label}; save the file as UTF-8, or name its encoding, such as --encoding windows-1252`,
      );
    }
  };
  for await (const chunk of chunks) {
    const text = textOf(chunk);
    if (first && text.slice(0, 512).split('\0').length > 5) {
      throw new InputError(
        `${name} is not text; save it as CSV or, if it is UTF-16, add --encoding utf-16le or utf-16be`,
      );
    }
    first = false;
    line += countLines(text);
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
