import { type Headers, header } from '@steadfetch/core';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME = String.raw`(?<hour>\d\d):(?<minute>\d\d):(?<second>\d\d)`;

/** RFC 9110's forms. `Date.parse` will not do: it takes "-3" for a date, and asctime for local time. */
const DATE_FORMS = [
  String.raw`^[a-z]+, (?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d{4}|\d\d) ${TIME} (GMT|UTC|\+0000)$`,
  String.raw`^[a-z]{3} (?<month>[a-z]{3}) +(?<day>\d\d?) ${TIME} (?<year>\d{4})$`,
].map((form) => new RegExp(form, 'i'));

/** Milliseconds since 1970, or null if the text is no HTTP date. */
export function httpDate(text: string): number | null {
  const parts = DATE_FORMS.map((form) => form.exec(text)?.groups).find(Boolean);
  const month = MONTHS.indexOf(parts?.month?.toLowerCase() ?? '');
  if (!parts || month < 0) return null;
  const year = Number(parts.year);
  const century = year >= 100 ? 0 : year < 70 ? 2000 : 1900;
  return Date.UTC(century + year, month, ...[parts.day, parts.hour, parts.minute, parts.second].map(Number));
}

/** The seconds until a time that a server named. They are measured from its own `Date`, as its clock may differ from ours. */
export const secondsUntil = (timeMs: number, headers: Headers, wallClockMs: number): number =>
  Math.max(0, (timeMs - (httpDate(header(headers, 'date') ?? '') ?? wallClockMs)) / 1000);
