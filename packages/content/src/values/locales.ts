// What a locale says about numbers, currencies and dates. It all comes from the CLDR data in Node's `Intl`.
import { LRUCache } from 'lru-cache';
import { withPlainDigits } from './digits.ts';

/** A formatter takes far longer to make than a value takes to read, so each fact is worked out once for a locale. */
function byLocale<Fact extends NonNullable<unknown>>(find: (locale: string) => Fact): (locale: string) => Fact {
  const facts = new LRUCache<string, Fact>({ max: 500, memoMethod: find });
  return (locale) => facts.memo(locale);
}

/** French-speaking Switzerland writes money with a point, and other numbers with a comma. */
export const decimalMarksOf = byLocale((locale) => {
  const markOf = (style: Intl.NumberFormatOptions): string | undefined =>
    /1(.)5/.exec(new Intl.NumberFormat(locale, { ...style, numberingSystem: 'latn' }).format(1.5))?.[1];
  return { plain: markOf({}), money: markOf({ style: 'currency', currency: 'EUR' }) };
});

/** Signs and month names are compared without their case or their points. */
export const folded = (name: string): string => withPlainDigits(name).toLowerCase().replaceAll('.', '');

/** The currency that each sign means in a locale, such as SEK for `kr` in Sweden. */
export const currencySignsOf = byLocale((locale) => {
  const signs = new Map<string, string>();
  for (const currency of Intl.supportedValuesOf('currency')) {
    const parts = new Intl.NumberFormat(locale, { style: 'currency', currency }).formatToParts(1);
    const sign = parts.find(({ type }) => type === 'currency')?.value ?? currency;
    if (sign !== currency) signs.set(folded(sign), currency);
  }
  return signs;
});

const GREGORIAN = { calendar: 'gregory', numberingSystem: 'latn', timeZone: 'UTC' };

/** The order of the parts of a date in digits, such as `dmy`. */
export const dateOrderOf = byLocale((locale) =>
  new Intl.DateTimeFormat(locale, GREGORIAN)
    .formatToParts(0)
    .flatMap(({ type }) => (type === 'day' || type === 'month' || type === 'year' ? type[0] : []))
    .join(''),
);

export const monthKey = (name: string): string =>
  folded(name)
    .normalize('NFD')
    .replace(/[\u0300-\u036f\u0654]|[׳॰]/g, '');

/** Each month's number by its names: long and short, and as declined beside a day. */
export const monthsOf = byLocale((locale) => {
  const names = new Map<string, number>();
  for (const month of ['long', 'short'] as const) {
    for (const day of ['numeric', undefined] as const) {
      const format = new Intl.DateTimeFormat(locale, { ...GREGORIAN, month, day });
      for (let index = 0; index < 12; index++) {
        const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === 'month')?.value ?? '';
        // Catalan's name comes with its preposition, as in "de març" and "d’abril".
        if (/^\D+$/.test(name)) names.set(monthKey(name).replace(/^(de |d')/, ''), index + 1);
      }
    }
  }
  return names;
});

/** The words that a locale puts after or before a time on a clock of twelve hours. */
export const dayPeriodsOf = byLocale((locale) => {
  const format = new Intl.DateTimeFormat(locale, { ...GREGORIAN, hour: 'numeric', hour12: true });
  const at = (hour: number): string =>
    folded(format.formatToParts(hour * 3_600_000).find(({ type }) => type === 'dayPeriod')?.value ?? '');
  return { am: at(9), pm: at(15) };
});
