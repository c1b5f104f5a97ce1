import { type Answer, header } from '@steadfetch/core';

/** How long a server asked us to stay away. */
export interface Hint {
  seconds: number;
  /** As it was sent. */
  text: string;
}

const SECONDS = /^\d+(\.\d+)?$/;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d)`;

/** RFC 9110's forms. `Date.parse` will not do: it takes "-3" for a date, and asctime for local time. */
const DATE_FORMS = [
  String.raw`^[a-z]+, (?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d{4}|\d\d) ${TIME} (GMT|UTC|\+0000)$`,
  String.raw`^[a-z]{3} (?<month>[a-z]{3}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})$`,
].map((form) => new RegExp(form, 'i'));

/** A year: no hint means more, and arithmetic on it stays finite. */
const LONGEST_SECONDS = 365 * 86_400;

function httpDate(text: string): number | null {
  const parts = DATE_FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  const month = MONTHS.indexOf(parts?.month?.toLowerCase() ?? '');
  if (!parts || month < 0) return null;
  const year = Number(parts.year);
  const century = year >= 100 ? 0 : year < 70 ? 2000 : 1900;
  return Date.UTC(century + year, month, ...[parts.day, parts.hour, parts.minute, parts.second].map(Number));
}

function fromBody({ body }: Answer): Hint | null {
  if (!body.includes('retry_after_seconds')) return null;
  try {
    const json = JSON.parse(body.toString());
    const text = String(json.retry_after_seconds ?? json.error?.retry_after_seconds);
    return SECONDS.test(text) ? { seconds: Number(text), text } : null;
  } catch {
    return null;
  }
}

function fromHeader({ headers }: Answer, wallClockMs: number): Hint | null {
  const sentAt = httpDate(header(headers, 'date') ?? '') ?? wallClockMs;
  const hints = [headers['retry-after'] ?? []].flat().flatMap((value): Hint[] => {
    const text = value.trim();
    const date = httpDate(text);
    if (date !== null) return [{ seconds: Math.max(0, (date - sentAt) / 1000), text }];
    // A proxy on the way may have joined two such headers with a comma.
    const numbers = text.split(/\s*,\s*/);
    return numbers.every((part) => SECONDS.test(part)) ? numbers.map((part) => ({ seconds: Number(part), text })) : [];
  });
  return hints.sort((a, b) => b.seconds - a.seconds)[0] ?? null;
}

/** `retry_after_seconds` in a JSON body, else the longest `Retry-After`. The clock is for an answer with no `Date`. */
export function hintOf(answer: Answer, wallClockMs: number): Hint | null {
  const hint = fromBody(answer) ?? fromHeader(answer, wallClockMs);
  return hint && { ...hint, seconds: Math.min(hint.seconds, LONGEST_SECONDS) };
}
