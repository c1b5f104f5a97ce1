import { withPlainDigits } from './digits.ts';
import { currencySignsOf, folded } from './locales.ts';

/** The signs and names that mean one currency wherever a locale does not say otherwise. */
const SIGNS_BY_CODE = {
  USD: '$ us$ u$s $us',
  EUR: '€ euro euros евро',
  GBP: '£',
  AUD: 'a$ au$ $au',
  BRL: 'r$',
  CAD: 'ca$ can$ cdn$ $ca',
  HKD: 'hk$',
  MXN: 'mx$',
  NZD: 'nz$',
  SGD: 's$',
  TWD: 'nt$',
  EGP: 'e£',
  CNY: 'cn¥ rmb yuan 人民币',
  JPY: 'jp¥ 円 yen',
  KRW: '₩ 원',
  INR: '₹',
  RUB: '₽ руб рублей рубля',
  UAH: '₴ грн',
  KZT: '₸ тг',
  TRY: '₺ tl',
  ILS: '₪',
  VND: '₫ đ vnđ',
  THB: '฿ บาท',
  PHP: '₱',
  NGN: '₦',
  GEL: '₾',
  AZN: '₼',
  BDT: '৳',
  PLN: 'zł zl',
  CZK: 'kč',
  HUF: 'ft',
  BGN: 'лв',
  RON: 'lei',
  IDR: 'rp',
  MYR: 'rm',
  CHF: 'sfr',
};
const SIGNS = new Map(
  Object.entries(SIGNS_BY_CODE).flatMap(([code, signs]) => signs.split(' ').map((sign) => [sign, code] as const)),
);
/** These mark an amount of money, and only a locale can tell of which currency. */
const SHARED_SIGNS = /^(kr|rs|fr|р|元|.*\p{Sc}.*)$/u;
/** These codes are ordinary words too, so a currency's sign outranks them. */
const WORDS_TOO = /^(ALL|AMD|BOB|CUP|GEL|MAD|MOP|PEN|SOS|TOP|TRY)$/;
/** A run of letters and currency signs, such as `US$` or `руб.`. */
const WORD = /[\p{L}\p{M}\p{Sc}]+(?:\.[\p{L}\p{M}]+)*\/?/gu;

let codes: Set<string> | undefined;

function isCode(word: string): boolean {
  codes ??= new Set(Intl.supportedValuesOf('currency'));
  return codes.has(word);
}

/** Whether a word beside a number makes that number an amount of money. */
export const isCurrency = (word: string): boolean =>
  SIGNS.has(folded(word)) || SHARED_SIGNS.test(folded(word)) || isCode(word);

function currencyOf(word: string, locale: string | null): string | undefined {
  const sign = folded(word);
  const known = (locale && currencySignsOf(locale).get(sign)) || SIGNS.get(sign);
  if (known) return known;
  if (word.endsWith('/')) return currencyOf(word.slice(0, -1), locale);
  if (sign === '元' && locale) return currencyOf(/TW|Hant/.test(locale) ? '$' : '¥', locale);
  // Of the codes in small letters only a few are read, since "5 cup" and "all 5" name no currency.
  const code = /^(usd|eur|gbp|chf|pln|czk|sek|nok|dkk)$/.test(sign) ? sign.toUpperCase() : word.replace(/\p{Sc}/u, '');
  if (isCode(code)) return code;
  // A sign may touch a word, as in "From£12". Up to three letters before it are a country's, as in "RD$".
  const touching = /^\p{L}{4,}(\p{Sc})$|^(\p{Sc})\p{L}{3,}$/u.exec(word);
  return touching ? currencyOf(touching[1] ?? (touching[2] as string), locale) : undefined;
}

/** The ISO 4217 code of the first currency that stands beside a number, or alone. */
export function readCurrency(written: string, locale: string | null): string | null {
  const text = withPlainDigits(written).replace(/\s+/g, ' ').trim();
  const hasSign = /\p{Sc}/u.test(text);
  const words = [...text.matchAll(WORD)];
  for (const [place, { 0: word, index }] of words.entries()) {
    const end = index + word.length;
    const follows = /\d([.,][-–—]{1,2})? ?$/.test(text.slice(Math.max(0, index - 5), index));
    const leads = /^\.? ?-?[.,]?\d/.test(text.slice(end, end + 5));
    if (!follows && !leads && words.length > 1 && !/\p{Sc}/u.test(word)) continue;
    if (/^(ft|FT)$/.test(word) || (WORDS_TOO.test(word) && hasSign)) continue;
    // French puts the country after the sign, as in "5 $ US".
    const country = word === '$' ? /^ ([A-Z]{2})\b/.exec(text.slice(end, end + 4))?.[1] : undefined;
    const code = SIGNS.get(`${country?.toLowerCase()}$`) ?? currencyOf(word, locale);
    if (!code && !isCurrency(word)) continue;
    if (code && !/^(\$|¥|kr)$/i.test(word)) return code;
    // A code beside the amount says which dollar or crown it is, as in "$5 CAD" and "AUD $5".
    const [before, after] = [words[place - 1], words[place + 1]];
    const isNear = (from: number, to: number): boolean => /^[\d\s.,(-]*$/.test(text.slice(from, to));
    if (after && isCode(after[0]) && isNear(end, after.index) && !/^ ?\d/.test(text.slice(after.index + 3)))
      return after[0];
    if (before && isCode(before[0]) && isNear(before.index + 3, index)) return before[0];
    const prefixed = before && isNear(before.index + before[0].length, index) && SIGNS.get(folded(before[0] + word));
    return (/^[A-Z]{2}$/.test(before?.[0] ?? '') && prefixed) || (code ?? null);
  }
  return null;
}
