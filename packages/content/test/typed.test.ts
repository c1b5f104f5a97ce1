import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extract, Page, select } from '../src/index.ts';
import { readCurrency } from '../src/values/currency.ts';
import { readDate } from '../src/values/date.ts';
import { readNumber } from '../src/values/number.ts';
import { answerOf, pageOf } from './page-of.ts';

const LOCALES =
  `en-US en-GB en-IN en-ZA en-AU de-DE de-AT de-CH fr-FR fr-CA fr-CH es-ES es-MX es-CL it-IT pt-BR pt-PT nl-NL sv-SE
  nb-NO da-DK fi-FI pl-PL cs-CZ hu-HU ro-RO ru-RU uk-UA bg-BG el-GR tr-TR he-IL ar-EG ar-MA fa-IR hi-IN bn-BD mr-IN th-TH vi-VN
  id-ID ja-JP ko-KR zh-CN`.split(/\s+/);

describe('as: number', () => {
  test.each([
    ['1.299,00 €', 1299],
    ['$1,299.00', 1299],
    ['From £12', 12],
    ['−5 %', -5],
    ['1.299', 1299],
    ['0,299', 0.299],
    ['1234.567', 1234.567],
    ['1\u202f299,50', 1299.5],
    ["CHF 1'299.–", 1299],
    ['₹1,23,456', 123456],
    ['１２，８００円', 12800],
    ['$.75', 0.75],
    ['Rs.75', 75],
    ['-$5', -5],
    ['SKU-17', 17],
    ['Cup - $5', 5],
    ['1.198,- kr', 1198],
    ['19€99', 19.99],
    ['$19^99', 19.99],
    ['5,000^1', 5000],
    ['2 for $10', 10],
    ['20% off: 15 €', 15],
    ['Was $120 Now $60', 60],
    ['129,00 € (-15%)', 129],
    ['129,00 € -15%', 129],
    ['4.5 out of 5', 4.5],
    ['4.5/5', 4.5],
    ['1,20 €/100 g', 1.2],
    ['(123)', 123],
    ['5 m²', 5],
    ['1.2k', 1200],
    ['£5m', 5e6],
    ['1,5 Mio. €', 1.5e6],
    ['5 km', 5],
    ['1.5e3', 1500],
    ['$5\n300 sold', 5],
    ['On request', null],
    ['1,2,3', null],
    ['1.299.00', null],
    ['15.08.2017', null],
    ['2026-03-02', null],
    ['July, 2004', null],
    ['10:30', null],
    ['10–20 €', null],
    ['$10 - $20', null],
    ['1/2', null],
    ['1½', null],
    ['38 40 42', null],
    ['($5.00)', null],
    ['10^6', null],
    ['1万2000', null],
    ['12345678901234567890', null],
  ])('%j is %s', (text, value) => expect(readNumber(text, null)).toBe(value));

  const written = fc.record({
    locale: fc.constantFrom(...LOCALES),
    units: fc.oneof(fc.integer({ min: -9999, max: 9999 }), fc.integer({ min: -1e12, max: 1e12 })),
    places: fc.integer({ min: 0, max: 4 }),
    style: fc.constantFrom(
      {},
      { useGrouping: false },
      { style: 'unit', unit: 'percent' },
      ...['EUR', 'USD', 'CHF', 'INR', 'SEK'].map((currency) => ({ style: 'currency', currency })),
    ),
  });

  test('reads back what Intl.NumberFormat writes, and needs the locale only for three decimal places', () => {
    fc.assert(
      fc.property(written, ({ locale, units, places, style }) => {
        const value = units / 10 ** places;
        const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
        const text = new Intl.NumberFormat(locale, { ...style, ...digits }).format(value);
        expect(readNumber(text, locale), text).toBe(value);
        if (places !== 3) expect(readNumber(text, null), text).toBe(value);
      }),
      { seed: 26, numRuns: 5000 },
    );
  });
});

test.each([
  ['$5', null, 'USD'],
  ['$5', 'de-DE', 'USD'],
  ['$5', 'en-CA', 'CAD'],
  ['US$5', 'en-CA', 'USD'],
  ['$5 CAD', null, 'CAD'],
  ['US $5', 'en-AU', 'USD'],
  ['R$ 5', null, 'BRL'],
  ['RD$5', null, null],
  ['From £12', null, 'GBP'],
  ['12,50 zł', null, 'PLN'],
  ['EUR29.66', null, 'EUR'],
  ['EUR', null, 'EUR'],
  ['¥500', null, null],
  ['¥500', 'ja-JP', 'JPY'],
  ['¥500', 'zh-CN', 'CNY'],
  ['49 kr', null, null],
  ['49,- kr.', 'da-DK', 'DKK'],
  ['49 kr', 'de-DE', null],
  ['TRY IT FOR 5 €', null, 'EUR'],
  ['TOP 10: $5', null, 'USD'],
  ['5 cup', null, null],
  ['6 ft', null, null],
  ['990 Ft', null, 'HUF'],
  ['49', 'de-DE', null],
])('the currency of %j in %s is %s', (text, locale, code) => expect(readCurrency(text, locale)).toBe(code));

describe('as: date', () => {
  test.each([
    ['2026-03-02T10:00:00+02:00', null, '2026-03-02T08:00:00Z'],
    ['2026-03-02T10:00:00.250Z', null, '2026-03-02T10:00:00.250Z'],
    ['2026-03-02 10:00', null, '2026-03-02T10:00:00'],
    ['Mon, 02 Mar 2026 10:00:00 GMT', null, '2026-03-02T10:00:00Z'],
    ['March 2nd, 2026 at 12:30 a.m. EST', null, '2026-03-02T05:30:00Z'],
    ['2 March 2026, 3pm', null, '2026-03-02T15:00:00'],
    ['Mon Mar 2 10:00:00 2026', null, '2026-03-02T10:00:00'],
    ['Posted on the 2nd of Sept. 2026', null, '2026-09-02'],
    ['02-Mar-2026', null, '2026-03-02'],
    ['2. März 2026 um 9.30 Uhr', 'de', '2026-03-02T09:30:00'],
    ['1er août 2026 à 10h30', 'fr', '2026-08-01T10:30:00'],
    ['2026年3月2日', null, '2026-03-02'],
    ['04/04/2026', null, '2026-04-04'],
    ['04/25/2026', 'en-GB', '2026-04-25'],
    ['03.04.26', 'de-DE', '2026-04-03'],
    ['03.04.2026', null, null],
    ['03/04/2026', 'ja-JP', null],
    ['03/04/26', null, null],
    ['2 août 2026', null, null],
    ['March 2026', null, null],
    ['March 2', null, null],
    ['yesterday', null, null],
    ['2026-02-29', null, null],
    ['2026-03-02T25:00', null, null],
    ['2 March 2026 10:00 IST', null, null],
    ['2–5 March 2026', null, null],
    ['2 March – 5 April 2026', null, null],
    ['2026-03-02 to 2026-03-05', null, null],
    ['2 March 2026, 10:00-12:00', null, null],
    ['1.2.3', 'de', null],
  ])('%j in %s is %s', (text, locale, date) => expect(readDate(text, locale)).toBe(date));

  test('reads back the days that Intl.DateTimeFormat writes', () => {
    const styles = fc.constantFrom('short', 'medium', 'long', 'full');
    fc.assert(
      fc.property(
        fc.constantFrom(...LOCALES),
        styles,
        fc.integer({ min: 0, max: 30_000 }),
        (locale, dateStyle, days) => {
          const day = new Date(days * 86_400_000);
          const text = new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC', calendar: 'gregory' }).format(day);
          expect(readDate(text, locale), text).toBe(day.toISOString().slice(0, 10));
        },
      ),
      { seed: 26, numRuns: 2000 },
    );
  });
});

const JSON_LD = '<script type="application/ld+json">{"@type":"Offer","price":"1.299","low":1.299}</script>';

test.each([
  ['<p><del>$20</del>$15', { from: 'p', as: 'number' }, 15],
  ['<del><b>$20</b></del><ins><b>$15</b></ins>', { from: 'b', as: 'number' }, 15],
  ['<p><s>5 USD</s> 4 €', { from: 'p', match: '.+', as: 'currency' }, 'EUR'],
  ['<p><del>old</del> new', { from: 'p', match: '.+' }, 'old new'],
  ['<p>1,299', { from: 'p', as: 'number' }, 1.299],
  ['<p>1,299', { from: 'p', as: 'number', locale: 'en' }, 1299],
  ['<meta content="1.299">', { from: 'meta@content', as: 'number' }, 1.299],
  [JSON_LD, { from: '::jsonld(Offer)/price', as: 'number' }, 1.299],
  [JSON_LD, { each: '::jsonld', fields: { price: { from: '/price', as: 'number' } } }, [{ price: 1.299 }]],
  [JSON_LD, { from: 'script::json/low', as: 'number' }, 1.299],
  ['<li>1<li>none<li>2,5', { from: ['li'], as: 'number' }, [1, null, 2.5]],
  ['<li>1<li>2', [{ from: 'li', as: 'number' }], [1, 2]],
  ['<p>a 12 b', { from: { from: 'p', match: 'a (.*)' }, match: '(x)|(\\d+)', as: 'number' }, 12],
  ['<p class=sold></p>', { from: '.sold', as: 'boolean' }, true],
  ['<p>Sold out', { from: 'p', match: '(?i)in stock', as: 'boolean' }, false],
  ['{"stock":false}', { from: '/stock', as: 'boolean' }, false],
  ['<p> c.pdf#page=2 ', { from: 'p', as: 'file' }, 'https://shop.test/a/c.pdf'],
  ['<a href="mailto:a@b.test">', { from: 'a@href', as: 'file' }, null],
  ['<img src="data:," data-src=/l.png>', 'img::image', 'https://shop.test/l.png'],
  ['<img src=/s.png srcset="/w_1,h_2.png 900w,/m.png 300w">', 'img::image', 'https://shop.test/w_1,h_2.png'],
  ['<img src=/s.png srcset="/a.png, /b.png 2x">', 'img::image', 'https://shop.test/b.png'],
  ['<picture><source srcset="/l.webp 800w"><img src=/s.png></picture>', 'picture::image', 'https://shop.test/l.webp'],
  ['<img src="data:,"><img src=/b.png>', ['img::image'], ['https://shop.test/b.png']],
])('in %s, %j gives %j', (body, rule, value) => {
  expect(select(new Page('https://shop.test/a/b', answerOf(body), 'utf-8', 'de-DE'), rule)).toEqual(value);
});

test('a value that cannot be read is noted, and one that is missing is not', () => {
  const page = pageOf('<li><b>5</b><i></i><li><b>Ask\n us</b>');
  const number = (from) => ({ from, as: 'number' });
  extract(page, { gone: number('u'), empty: number('i'), items: { each: 'li', fields: { price: number('b') } } });
  expect([...page.unreadable]).toEqual([['items.price', { example: 'Ask us' }]]);
});
