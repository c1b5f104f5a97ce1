// Finds the one number that a text gives. Where the text leaves it in doubt, there is none.
import { isCurrency } from './currency.ts';
import { withPlainDigits } from './digits.ts';
import { decimalMarksOf } from './locales.ts';

/** Digits with the separators between them. A space or an apostrophe joins only groups of three. */
const NUMERAL = /\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,٫]\d+)*|\d+(?:[.,٫٬،]\d+)*/g;
/** In threes, or as in India. */
const GROUPED = /^[1-9]\d{0,2}(?:_\d{3})+$|^[1-9]\d?(?:_\d\d)+_\d{3}$/;
/** How much of the text on each side of a numeral bears on it. */
const CONTEXT = 24;

const WORD_BEFORE = /([\p{L}\p{M}\p{Sc}]+)\.? ?-?\.?$/u;
const WORD_AFTER = /^(?:[.,][-–—]{1,2})? ?([\p{L}\p{M}\p{Sc}]+)/u;
/** The words before an amount that is not the one to pay. */
const FORMER =
  /(?<!\p{L})(was|were|rrp|msrp|uvp|statt|save|saving|antes|avant|regular price|list price|old price)\b[^\d]{0,7}$/iu;
const MONTH_BEFORE =
  /\b(january|february|march|april|may|june|july|august|september|october|november|december|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)[.,]* ?$/i;
const MONTH_AFTER = /^(st|nd|rd|th|\.)? (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?,? \d/i;
/** What makes a numeral one end of a range, or a part of a time, a date, a fraction or a longer string of digits. */
const JOINED_AFTER =
  /^(?:[:/' ]\d|[-–]$| ?[¼-¾⅐-⅞]| ?(?:\p{Sc}|%|\p{L}{1,3}\.?)? ?(?:[-–—~]| to | bis | à ) ?(?:\p{L}{0,3}\p{Sc}|[A-Z]{3})? ?\d+(?![\d.,]* ?%))/u;
const SCALES: [RegExp, number][] = [
  [/^(?:[kK](?![\p{L}\p{M}])| ?(?:thousand|tsd|тыс|tys|tis\.|千|천))/u, 3],
  [/^ ?[万萬만]/, 4],
  [/^ ?lakh/i, 5],
  [
    /^(?:M(?![\p{L}\p{N}])| ?(?:[Mm]ill?i[oó]n|[Mm]ill[oó]n|milh[õã]|miljo|[Mm]io\b|Mn\b|mn\b|mln|млн|triệu|juta|M ?[€$]))/u,
    6,
  ],
  [/^ ?(?:crore|Cr\b)/, 7],
  [/^ ?[億亿억]/, 8],
  [/^(?:B(?![\p{L}\p{N}])| ?(?:[Bb]illion\b|bn\b|[Mm]rd|[Mm]illiard|mld|млрд))/u, 9],
  [/^ ?(?:[Tt]rillion\b|Billionen|tn\b)/, 12],
];

interface Numeral {
  digits: string;
  before: string;
  after: string;
}

/** With a point and no grouping, or null if the separators fit no way of writing a number. */
function plainDecimal(digits: string, isDecimalMark: (mark: string) => boolean): string | null {
  const marks = digits.match(/\D/g);
  if (!marks) return digits;
  const last = marks.at(-1) as string;
  const at = digits.lastIndexOf(last);
  const [whole, fraction] = [digits.slice(0, at), digits.slice(at + 1)];
  const mayGroup = fraction.length === 3 && whole.length <= 3 && !whole.startsWith('0') && last !== '٫';
  const isDecimal = /[.,٫]/.test(last) && (marks.length > 1 ? marks[0] !== last : !mayGroup || isDecimalMark(last));
  const integer = isDecimal ? whole : digits;
  const separators = new Set(integer.match(/\D/g));
  if (separators.size > 1 || (separators.size === 1 && !GROUPED.test(integer.replace(/\D/g, '_')))) return null;
  return integer.replace(/\D/g, '') + (isDecimal ? `.${fraction}` : '');
}

const isMoney = ({ before, after }: Numeral): boolean =>
  [WORD_BEFORE.exec(before), WORD_AFTER.exec(after)].some((word) => word && isCurrency(word[1] as string));

/** Of several numerals, the first amount of money, or else the first. */
function chosen(numerals: Numeral[]): Numeral | undefined {
  if (numerals.length < 2) return numerals[0];
  // In "2 €5" the sign is the second numeral's, and in "19€99" it stands for a decimal point.
  const money = numerals.filter((numeral) => isMoney(numeral) && !/^ \p{Sc}\d/u.test(numeral.after));
  return money.find(({ before }) => !FORMER.test(before)) ?? money[0] ?? numerals[0];
}

/** Null for a dash that may be a minus sign or may be a bullet. */
function signOf({ before, after }: Numeral): 1 | -1 | null {
  if (!/[-–]/.test(before)) return 1;
  if (/(?:^|[^\p{L}\p{N}.,–-])[-–](?:[\p{L}\p{M}\p{Sc}][\p{L}\p{M}\p{Sc}./]{0,5} ?|% ?|\.)?$/u.test(before)) return -1;
  // Switzerland writes "CHF-5.00", while the hyphen of "SKU-5" is no sign.
  if (/[-–]$/.test(before)) return isCurrency(WORD_BEFORE.exec(before)?.[1] ?? '') ? -1 : 1;
  if (!/^[-–] \p{Sc}? ?$/u.test(before)) return 1;
  return /^ ?%/.test(after) ? -1 : null;
}

/** Shops set the cents apart: raised (which `textOf` writes with `^`), after a space, or after the currency's sign. */
function centsOf(numeral: Numeral): string | undefined {
  const cents = /^(?:\s?[.,]\s+|[.,]?\^|\p{Sc}|\s?€ (?=\d\d$))(\d\d)(?![.,]?\d| ?%)/u.exec(numeral.after);
  return cents && isMoney({ ...numeral, after: cents[0].includes('€') ? '€' : numeral.after.slice(cents[0].length) })
    ? cents[1]
    : undefined;
}

/** The power of ten that follows a numeral, as in `1.2k`, `£5m` and `1.5e3`. */
function exponentOf(numeral: Numeral): number | null {
  const { before, after } = numeral;
  const written = /^[eE]([-+]?\d{1,3})\b/.exec(after);
  if (written) return Number(written[1]);
  if (/^m\b/.test(after) && /\p{Sc}$/u.test(before)) return 6;
  const scale = SCALES.find(([words]) => words.test(after));
  // "1万2000" goes on after its first part.
  return scale && /^ ?[^\s\p{ASCII}] ?\d/u.test(after) ? null : (scale?.[1] ?? 0);
}

function isInDoubt({ digits, before, after }: Numeral): boolean {
  if (/^[eE]-\d/.test(after)) return false;
  // "3 x 4.50" is a product, and "5 mil" is thousands in Spanish but millions in English.
  if (/^ ?[x×] ?\d|^ mil(?!\p{L})|^, \d{3}(?!\d)/u.test(after)) return true;
  if (JOINED_AFTER.test(after) && !/^\/\d+ ?\p{L}|^\/(5|10|100)$/u.test(after)) return true;
  // The upper end of a range is chosen where only it has the currency's sign, as in "10–20 €".
  if (/\d ?(?:[-–—~]| to | bis | à ) ?$|\d[:/ ]$/.test(before)) return true;
  if (/^\d{1,4}$/.test(digits) && (MONTH_BEFORE.test(before) || MONTH_AFTER.test(after))) return true;
  if ((digits === '10' && after.startsWith('^')) || /^\^\d\d/.test(after)) return true;
  // Accounts put a loss in brackets, and shops a second price.
  return (
    /^\(\S{0,3} ?$/.test(before) && /^ ?\S{0,3}\)$/.test(after) && /\p{Sc}|[.,]\d\d\)/u.test(before + digits + after)
  );
}

/** `pointIsDecimal` is for text that is written for programs, as JSON-LD is. */
export function readNumber(written: string, locale: string | null, pointIsDecimal = false): number | null {
  const text = withPlainDigits(written).trim().replace(/ {2,}/g, ' ');
  const numeral = chosen(
    Array.from(text.matchAll(NUMERAL), ({ 0: digits, index }) => ({
      digits,
      before: text.slice(Math.max(0, index - CONTEXT), index),
      after: text.slice(index + digits.length, index + digits.length + CONTEXT),
    })),
  );
  if (!numeral) return null;
  const cents = centsOf(numeral);
  if (cents === undefined && isInDoubt(numeral)) return null;

  const isFraction = /(?:^|[\s\p{Sc}-])\.{1,2}$|^,$/u.test(numeral.before);
  const decimal = plainDecimal(
    isFraction ? `0.${numeral.digits}` : numeral.digits,
    (mark) =>
      cents === undefined &&
      ((pointIsDecimal && mark === '.') ||
        (locale !== null && decimalMarksOf(locale)[isMoney(numeral) ? 'money' : 'plain'] === mark)),
  );
  const [sign, exponent] = [signOf(numeral), exponentOf(numeral)];
  if (decimal === null || sign === null || exponent === null) return null;
  const value = Number(`${decimal}${cents === undefined || decimal.includes('.') ? '' : `.${cents}`}e${exponent}`);
  // A double would round a longer number, such as an id, to another one.
  return value > Number.MAX_SAFE_INTEGER ? null : sign * value || 0;
}
