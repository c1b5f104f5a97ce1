// Finds the one date that a text gives in full, and writes it as ISO 8601. Nothing is taken from today's date.
import { withPlainDigits } from './digits.ts';
import { dateOrderOf, monthKey, monthsOf } from './locales.ts';
import { readTime, takeTime } from './time.ts';

type Day = [year: number, month: number, day: number];

const VIETNAMESE = /(\d\d?) (?:tháng|thg) (\d\d?),? (?:năm )?(\d{4})(?!\d)/gi;
const YEAR_FIRST = /(?<![\d.])(\d{4}) ?([-/.]|[年년]) ?(\d\d?) ?(?:\2|[月월]) ?(\d\d?)(?!\d)/g;
const IN_DIGITS = /(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d|(?<= )\d(?=\.))(?![./-]?\d)/g;
const TOKEN = /\d+|[\p{L}\p{M}]+(?:\.[\p{L}\p{M}]+)*/gu;
/** The words that may stand between the parts of a date, as in "the 2nd of March" and "2 de marzo de 2026". */
const FILLER = /^(st|nd|rd|th|of|the|de|del|d|er|o|º|g|gada|m|den|ב|ค\.ศ)$/;
/** A day that ends a range, as in "2–5 March", stands for no one date. */
const RANGE_BEFORE = /(?<!\d)\d\d?(?:st|nd|rd|th|\.)? ?(?:[-–—/&]|to|and|bis|au) ?$/;
/** As in POSIX, a year of two digits from this one on is of the 1900s. */
const PIVOT_YEAR = 69;
/** A later year is of another calendar, such as Thailand's. */
const LAST_YEAR = 2400;

function inDigits([, first, , second, year = '']: RegExpMatchArray, locale: string | null): Day | null {
  const [a, b, c] = [Number(first), Number(second), Number(year)];
  const order = locale ? dateOrderOf(locale) : '';
  if (year.length <= 2) {
    if (order === '' || (year.length === 1 && order !== 'ymd')) return null;
    const part = (name: string): number => [a, b, c][order.indexOf(name)] as number;
    return [part('y') + (part('y') < PIVOT_YEAR ? 2000 : 1900), part('m'), part('d')];
  }
  if (a > 12 || a === b) return [c, b, a];
  if (b > 12) return [c, a, b];
  // A locale that puts the year first says nothing about a date that does not.
  return order === 'dmy' ? [c, b, a] : order === 'mdy' ? [c, a, b] : null;
}

function monthOf(word: string, locale: string | null): number | undefined {
  const name = monthKey(word);
  const own = locale ? (monthsOf(locale).get(name) ?? monthsOf(locale).get(name.replace(/^ב/, ''))) : undefined;
  return own ?? monthsOf('en').get(name === 'sept' ? 'sep' : name);
}

function withMonthNames(text: string, locale: string | null): (Day | null)[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([word]) => !FILLER.test(word.toLowerCase()));
  return tokens.flatMap(([word], at): (Day | null)[] => {
    const month = /\d/.test(word) ? undefined : monthOf(word, locale);
    if (month === undefined) return [];
    for (const [day, year] of [
      [-1, 1],
      [1, 2],
      [1, -1],
      [-1, -2],
    ] as const) {
      const [days, years] = [tokens[at + day], tokens[at + year]];
      if (!days || !years || !/^\d\d?$/.test(days[0]) || !/^\d{4}$/.test(years[0])) continue;
      const start = Math.min(days.index, tokens[at]?.index ?? 0);
      const earlierMonth =
        at > 2 && /^\d\d?$/.test(tokens[at - 3]?.[0] ?? '') && monthOf(tokens[at - 2]?.[0] ?? '', locale);
      const isRange = RANGE_BEFORE.test(text.slice(Math.max(0, start - 12), start)) || (day < 0 && earlierMonth);
      return [isRange ? null : [Number(years[0]), month, Number(days[0])]];
    }
    return [];
  });
}

function daysIn(text: string, locale: string | null): (Day | null)[] {
  const days = [
    ...Array.from(
      text.matchAll(YEAR_FIRST),
      ([, year, , month, day]): Day => [Number(year), Number(month), Number(day)],
    ),
    ...Array.from(text.matchAll(VIETNAMESE), ([, day, month, year]): Day => [Number(year), Number(month), Number(day)]),
    ...Array.from(text.matchAll(IN_DIGITS), (match) => inDigits(match, locale)),
  ];
  return /\p{L}{2}/u.test(text) || days.length === 0 ? [...days, ...withMonthNames(text, locale)] : days;
}

/** `2026-03-02`, or with a time `2026-03-02T10:00:00`, which is in UTC and ends with `Z` if the text names a zone. */
export function readDate(written: string, locale: string | null): string | null {
  const { clock, rest } = takeTime(withPlainDigits(written).replace(/\s+/g, ' '));
  const [day, ...others] = daysIn(rest, locale);
  if (!day || others.some((other) => String(other) !== String(day))) return null;
  const [year, month, date] = day;
  const midnight = new Date(Date.UTC(year, month - 1, date));
  const exists =
    midnight.getUTCFullYear() === year && midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === date;
  if (!exists || year > LAST_YEAR) return null;
  if (!clock) return midnight.toISOString().slice(0, 10);
  const time = readTime(clock, locale);
  if (!time) return null;
  const moment = new Date(midnight.getTime() + time.ms).toISOString().replace('.000', '');
  return time.hasZone ? moment : moment.slice(0, -1);
}
