import { parseExactly } from '@steadfetch/core';
import { type Line, TOO_LONG } from '../input/text.ts';
import { LIMITS } from '../limits.ts';
import { isFullUrl, trim, urlWithin } from '../url.ts';
import { type Entry, fromDraft, fromValue, rejected } from './entry.ts';

/** A comment, or the fence around a list that was copied from Markdown. */
export const REMARK = /^(?:#|\/\/ |```\w*\s*$)/;

function parseJson(text: string): unknown {
  try {
    return parseExactly(text);
  } catch {
    return undefined;
  }
}

/** WHATWG URL drops tabs and line breaks, which would silently join a URL to the text after it. */
export const breakInside = (url: string): string | undefined =>
  /\p{Cc}/u.test(url) && /\p{Cc}/u.test(trim(url))
    ? 'url has a tab, a line break or a control character inside it'
    : undefined;

function lineEntry(text: string, place: string, urlKey: string | undefined): Entry {
  if (text.startsWith('{') || (text.startsWith('"') && text.includes('\\'))) {
    const value = parseJson(text.endsWith(',') ? text.slice(0, -1) : text);
    if (value !== undefined) return fromValue(value, place, 'file', urlKey);
    return rejected(place, 'the line is not valid JSON; write one whole record on each line', urlWithin(text));
  }
  const why = breakInside(text);
  if (why) return rejected(place, why, text);
  const comment = text.indexOf(' # ');
  const url = comment < 0 ? text : text.slice(0, comment);
  // A CSV file of one column writes a quote twice.
  return fromDraft({ url: url.startsWith('"') ? url.replaceAll('""', '"') : url }, place, 'file');
}

/** One URL or one JSON record on each line, after the line of the heading, if there is one. */
export async function* readList(
  batches: AsyncIterable<Line[]>,
  name: string,
  { heading = 0, urlKey }: { heading?: number; urlKey?: string },
): AsyncGenerator<Entry[]> {
  for await (const lines of batches) {
    const entries: Entry[] = [];
    for (const line of lines) {
      const text = trim(line.text);
      if (text === '' || REMARK.test(text) || (line.number <= heading && !isFullUrl(text))) continue;
      const place = `${name}:${line.number}`;
      entries.push(
        line.text.length > LIMITS.line
          ? rejected(place, TOO_LONG, urlWithin(text.slice(0, LIMITS.url)))
          : lineEntry(text, place, urlKey),
      );
    }
    yield entries;
  }
}
