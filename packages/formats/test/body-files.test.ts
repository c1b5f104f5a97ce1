import { hash } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf } from '../src/export/file-names.ts';
import { DigestSet, withFiles } from '../src/index.ts';
import { result, streamOf } from './exported.ts';
import { folder, SEEDED } from './files.ts';

const page = (url, changes = {}) =>
  result({
    url,
    idem_key: hash('sha256', `${changes.run_id ?? 'r'}:${url}`),
    content_type: 'text/html',
    body: url,
    ...changes,
  });

async function saved(root, pages, warn) {
  const files = [];
  for await (const { file } of withFiles(streamOf(pages), root, async () => new Map(), warn)) files.push(file);
  return files;
}

test.each([
  ['https://a.test/', 'text/html', 'a.test/index.html'],
  ['https://a.test:8443/docs/v1.2/page.php?x=1', 'text/html; charset=utf-8', 'a.test_8443/docs/v1.2/page.html'],
  ['https://a.test/%C3%A9t%C3%A9/Report%202.PDF', 'application/octet-stream', 'a.test/été/Report_2.pdf'],
  ['https://a.test/..%2F..%2Fa.png', 'image/png', 'a.test/_._.._a.png'],
  ['https://a.test/.git/NUL/com1.x./item', 'application/ld+json', 'a.test/_git/_NUL/_com1.x_/item.json'],
  ['https://a.test/logo', 'image/svg+xml', 'a.test/logo.svg'],
  ['https://[::1]/%zz%00', null, '_1_/_zz_.bin'],
])('%s is named for a reader', (url, content_type, path) => {
  const { folders, name } = pathOf(page(url, { content_type }));
  expect([...folders, name.replace(/~[\da-f]{20}\./, '.')].join('/')).toBe(path);
});

test.each([
  ['/download.php', 'application/pdf', undefined, 'pdf'],
  ['/download.php', 'text/plain', undefined, 'txt'],
  ['/get', 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', undefined, 'xlsx'],
  ['/photo.png', 'image/webp', undefined, 'webp'],
  ['/photo.jpeg', 'image/jpeg', undefined, 'jpeg'],
  ['/play', 'audio/mpeg', undefined, 'mp3'],
  ['/README.md', 'text/plain', undefined, 'md'],
  ['/a.docx', 'application/zip', undefined, 'docx'],
  ['/a.zip', 'application/x-download', 'attachment', 'zip'],
  ['/a.php', 'text/html', 'attachment; filename="a; b.XLS"; size=3', 'xls'],
  ['/a', 'text/plain', "attachment; filename=a.txt; FILENAME*=UTF-8''%C3%A9%2Ecsv", 'csv'],
  ['/a', 'application/pdf', 'inline; filename="a.b/../c"', 'pdf'],
])('%s as %s with the disposition %s is a .%s', (path, content_type, disposition, extension) => {
  expect(
    pathOf(page(`https://a.test${path}`, { content_type }), disposition)
      .name.split('.')
      .at(-1),
  ).toBe(extension);
});

test('a page has one name in every run, and another request to its URL has its own', () => {
  const url = 'https://a.test/search';
  expect(pathOf(page(url, { run_id: 'later' }))).toEqual(pathOf(page(url)));
  expect(pathOf(page(url, { idem_key: 'of a POST' }))).not.toEqual(pathOf(page(url)));
});

test('each of any URLs gets a file of its own inside the folder, even where case is ignored', async () => {
  const parts = [
    'a',
    'A',
    '/',
    '/',
    '.',
    '%2e%2e',
    '%2f',
    '%5c',
    '?',
    '~',
    'con',
    '.html',
    '%00',
    'é',
    '字'.repeat(300),
    '/b'.repeat(300),
  ];
  const urls = fc.sample(fc.array(fc.constantFrom(...parts), { maxLength: 6 }), { ...SEEDED, numRuns: 300 });
  const pages = [...new Set(urls.map((path) => new URL(`https://a.test/${path.join('')}`).href))].map((url) =>
    page(url),
  );
  const root = mkdtempSync(`${folder}/any-`);
  const files = await saved(root, pages);
  expect(new Set(files.map((file) => file.toLowerCase())).size).toBe(pages.length);
  expect(files.map((file) => readFileSync(`${root}/${file}`, 'utf8'))).toEqual(pages.map(({ body }) => body));
  expect(files.filter((file) => /(^|\/)\.|\\|\/\/|\.\//.test(file) || Buffer.byteLength(file) > 650)).toEqual([]);
});

test('links and files that are already in the folder are not written through', async () => {
  const [root, outside] = [mkdtempSync(`${folder}/in-`), mkdtempSync(`${folder}/out-`)];
  const pages = ['/link/a', '/file/a', '/plain'].map((path) => page(`https://a.test${path}`));
  mkdirSync(`${root}/a.test`);
  symlinkSync(outside, `${root}/a.test/link`);
  writeFileSync(`${root}/a.test/file`, 'mine');
  const files = await saved(root, pages);
  rmSync(`${root}/${files[2]}`);
  symlinkSync(`${outside}/target`, `${root}/${files[2]}`);
  expect(await saved(root, pages)).toEqual(files);
  expect(files.map((file) => readFileSync(`${root}/${file}`, 'utf8'))).toEqual(pages.map(({ body }) => body));
  expect([readdirSync(outside), readFileSync(`${root}/a.test/file`, 'utf8')]).toEqual([[], 'mine']);
});

test('a file has the bytes as they were sent, and a page with no body is reported', async () => {
  const warnings = [];
  const pages = [
    page('https://a.test/1', { body: 'é', body_base64: '6Q==' }),
    page('https://a.test/2', { body: null }),
  ];
  const [legacy, none] = await saved(folder, pages, (warning) => warnings.push(warning));
  expect([[...readFileSync(`${folder}/${legacy}`)], none]).toEqual([[0xe9], null]);
  expect(warnings).toEqual([expect.stringContaining('store: body')]);
});

test('a set of digests forgets nothing as it grows', () => {
  const set = new DigestSet();
  const added = () => Array.from({ length: 20_000 }, (_, n) => set.add(`${n}`)).filter(Boolean).length;
  expect([added(), added()]).toEqual([20_000, 0]);
});
