import fs from 'node:fs';
import { pdfOf, pdfText, startOrigin } from '@steadfetch/testkit';
import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { expect, test } from 'vitest';
import type { Result } from '../src/index.ts';
import { collect, folder, quick, start } from './harness.ts';

test('unreadable values are counted until a locale reads them, and Parquet has the types of the rules', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path }) => ({
    body: `<b>5 €</b><i>${path === '/a' ? '03.04.2026' : '25.04.2026'}</i><u>2026-03-02 10:00</u>`,
  }));
  const extract = {
    price: { from: 'b', as: 'number' },
    day: { from: 'i', as: 'date' },
    local: { from: ['u'], as: 'date' },
    never: { from: 'q', as: 'date' },
  } as const;
  const run = await steadfetch.fetch(['/a', '/b'].map(site.url), { run: 'r', policy: quick({ extract }) });
  expect((await run.status()).fields.day).toEqual({ pages: 2, filled: 1, unreadable: 1 });
  await run.extract({ policy: quick({ extract, locale: 'de-DE' }) });
  expect((await run.status()).fields.day).toEqual({ pages: 2, filled: 2, unreadable: 0 });

  const out = folder()('r.parquet');
  await run.export({ out, fields: Object.keys(extract) });
  const file = new Uint8Array(fs.readFileSync(out)).buffer;
  expect(parquetMetadata(file).schema.flatMap(({ type }) => type ?? [])).toEqual(['DOUBLE', 'INT32', 'INT64', 'INT32']);
  const [row] = await parquetReadObjects({ file });
  expect(row).toMatchObject({ price: 5, day: new Date('2026-04-03'), local: [new Date('2026-03-02T10:00Z')] });
});

test('a damaged or encrypted document fails alone, and a parser can select the text of another', async () => {
  const { steadfetch } = await start();
  const whole = pdfOf(pdfText('The fine is due'));
  const bodies = {
    '/locked': Buffer.from(
      whole
        .toString('latin1')
        .replace(
          '/Root',
          `/Encrypt << /Filter /Standard /V 1 /R 2 /P -1 /O (${'o'.repeat(32)}) /U (${'u'.repeat(32)}) >> /Root`,
        ),
      'latin1',
    ),
    '/cut': whole.subarray(0, 60),
    '/whole': whole,
    '/scan': pdfOf('10 10 99 99 re f'),
  };
  const site = await startOrigin(({ path }) => ({
    headers: { 'content-type': 'application/octet-stream' },
    body: bodies[path],
  }));
  const run = await steadfetch.fetch(Object.keys(bodies).map(site.url), {
    policy: quick({ parser: 'read' }),
    hooks: { read: (page) => ({ text: page.select('::markdown') }) },
  });
  expect(await collect<Result>(run.results())).toMatchObject([
    { state: 'failed', error: expect.stringContaining('encrypted') },
    { state: 'failed', error: expect.stringContaining('damaged') },
    { state: 'ok', data: { text: expect.stringContaining('The fine is due') } },
    { state: 'ok', data: { text: null } },
  ]);
});

test("a parser's dates are dates in Parquet, and its named values are counted where they cannot be read", async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(() => ({ body: '<p><b>ask us</b><i>2026-03-02</i></p>' }));
  const fields = { price: { from: 'b', as: 'number' }, day: { from: 'i', as: 'date' } } as const;
  const run = await steadfetch.fetch([site.url()], {
    policy: quick({ parser: 'read' }),
    hooks: {
      read: (page) => ({
        price: page.select(fields.price, 'price'),
        day: page.select(fields.day),
        code: '2026-01-01',
        items: page.select({ each: 'p', fields }, 'items'),
      }),
    },
  });
  expect((await run.status()).fields).toMatchObject({ price: { unreadable: 1 }, day: { filled: 1, unreadable: 0 } });
  const rowsOf = async (options) => {
    const out = folder()('r.parquet');
    await run.export({ out, ...options });
    return parquetReadObjects({ file: new Uint8Array(fs.readFileSync(out)).buffer });
  };
  const day = new Date('2026-03-02');
  expect(await rowsOf({ fields: ['day', 'code'] })).toEqual([{ day, code: '2026-01-01' }]);
  expect(await rowsOf({ rows: 'items' })).toMatchObject([{ day }]);
});

test.each(['body', 'data'] as const)(
  'a page within max_age_seconds keeps its files, under store: %s',
  async (store) => {
    const { steadfetch } = await start();
    const site = await startOrigin(({ path }) => ({ body: path === '/p' ? '<img src="/cup.png">' : 'image' }));
    const policy = quick({ store, max_age_seconds: 3600, extract: { photo: { from: 'img::image', as: 'file' } } });
    await steadfetch.fetch([site.url('/p')], { run: 'first', policy });
    const run = await steadfetch.fetch([site.url('/p')], { since: 'first', policy });
    expect(await collect<Result>(run.results())).toMatchObject([
      { change: 'same', attempts: 0 },
      { url: site.url('/cup.png'), change: 'same', attempts: 0, body: 'image' },
    ]);
  },
);

test('a file is unlisted when its page stops naming it, and not while that page fails', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin(({ path, nth }) => {
    if (path.endsWith('.png') || nth === 1) return { body: `<img src="${path}.png">` };
    return path === '/down' ? 500 : { body: '<p>No photo</p>' };
  });
  const urls = ['/down', '/bare'].map(site.url);
  const policy = quick({ max_attempts: 1, extract: { photo: { from: 'img::image', as: 'file' } } });
  await steadfetch.fetch(urls, { run: 'first', policy });
  const run = await steadfetch.fetch(urls, { since: 'first', policy });
  const out = folder()('changes.csv');
  await run.export({ out, changed: true, fields: ['url', 'change'] });
  expect(fs.readFileSync(out, 'utf8').match(/\S+unlisted/g)).toEqual([`${site.url('/bare.png')},unlisted`]);
});
