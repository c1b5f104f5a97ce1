import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../scripts/workspace.mjs';
import { FENCE, readPage } from './markdown.ts';

const DOCS = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'examples/README.md', ...DOCS.map((name) => `docs/${name}`)];

const proseOf = (page) => readPage(page).replace(FENCE, '');

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!\w+:)([^)]+)\)/g),
  ].map(([, link]) => link);

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? path.join(path.dirname(page), file) : page;
  return fs.existsSync(path.join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every relative link and anchor in the docs resolves', () => {
  const links = PAGES.flatMap((page) => linksOf(page).map((link) => [page, link]));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(([page, link]) => !resolves(page, link))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(DOCS.map((name) => `docs/${name}`)));
});
