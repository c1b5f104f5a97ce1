import { expect, test } from 'vitest';
import { select } from '../src/index.ts';
import { pageOf } from './page-of.ts';

const sentences = (word) =>
  `The ${word} rose again, and the town, which had seen it before, moved uphill. `.repeat(4).trim();
const around = (content) => `<title>The flood | Daily</title><nav><a href=/>Home</a></nav>
  <div class=sidebar><a href=/a>Another page</a></div>${content}<footer>All rights reserved.</footer>`;

test('::article keeps a story, without what surrounds and interrupts it', () => {
  const page = pageOf(
    around(`<article class="post tags-weather"><h1>The flood</h1><div class=postMeta>Monday, at noon.</div>
      <p>${sentences('river')} On <span class=date>Monday</span> it fell.
      <figure><img src=/i.png><figcaption>The bridge, last year.</figcaption></figure><p>Advertisement
      <p>Read more: <a href=/b>Ten other floods that you should know about</a>
      <h2>Later</h2><p>${sentences('sea')}<p hidden>Unseen.</p>
      <table><tr><th>Day<th>Level<tr><td class=date>Monday<td></table><h3>Comments</h3></article>`),
  );
  expect(select(page, '::article').split('\n\n')).toEqual([
    `${sentences('river')} On Monday it fell.`,
    '![](https://shop.test/i.png)',
    '## Later',
    sentences('sea'),
    '| Day | Level |\n| --- | --- |\n| Monday |  |',
  ]);
});

test('a story is found though its wrapper is hidden, or its paragraphs have a suspect class', () => {
  const paragraphs = ['river', 'sea', 'lake'].map(sentences);
  const page = pageOf(
    around(`<div aria-hidden=true>${paragraphs.map((text) => `<p class=print-text>${text}`).join('')}</div>`),
  );
  expect(select(page, '::article')).toBe(paragraphs.join('\n\n'));
});

test.each(['main', 'div'])('::article keeps the code, tables and headings of a manual in a <%s>', (tag) => {
  const page = pageOf(
    around(`<${tag}><div class=breadcrumbs>Docs</div><h1>The flood</h1><section id=comments><h2 class=header>Comments</h2>
      <pre><code class=language-js><span class=comment>// note</span>\ngo();</code></pre><div hidden><pre>other tab</pre></div>
      <aside>Mind the gap.</aside><table><tr><th>Key<th>Menu<tr><td class=menu><a href=/k>k</a><td>v</table>
      <ul><li><a href=/x>A long link to another page of the manual</a></ul></section><div class=feedback>Helpful?</div></${tag}>`),
  );
  expect(select(page, '::article').split('\n\n')).toEqual([
    '# The flood',
    '## Comments',
    '```js\n// note\ngo();\n```',
    '```\nother tab\n```',
    'Mind the gap.',
    '| Key | Menu |\n| --- | --- |\n| [k](https://shop.test/k) | v |',
    '-   [A long link to another page of the manual](https://shop.test/x)',
  ]);
});

test('a long table stays whole in an article', () => {
  const article = select(
    pageOf(around(`<div><p>${sentences('river')}<table>${'<tr><td>day<td>1'.repeat(600)}</table></div>`)),
    '::article',
  );
  expect(article.match(/^\| day \| 1 \|$/gm)).toHaveLength(600);
});

test('an empty, a short and a deep page each have an article', () => {
  const pages = ['', '<p>Closed', `${'<div><b>'.repeat(400)}deep`];
  expect(pages.map((html) => select(pageOf(html), '::article').replaceAll('*', ''))).toEqual(['', 'Closed', 'deep']);
});

const articleOf = (html) => select(pageOf(around(html)), '::article').split('\n\n');
const declare = (type) => `<script type=application/ld+json>{"@type": "${type}"}</script>`;
const cards = ['Blue teapot', 'Green saucer', 'White milk jug']
  .map((name, at) => `<div class="card n${at}"><h3><a href=/${at}>${name}</a></h3><p>4.00 EUR</div>`)
  .join('');
const comments = (...words) => words.map((word) => `<div class=comment><p>${sentences(word)}</div>`).join('');

test('cards are the content of a listing, and each keeps its price', () => {
  expect(articleOf(`<main><h1>China</h1><div class=filters>By colour</div><div>${cards}</div></main>`)).toEqual([
    '# China',
    '### [Blue teapot](https://shop.test/0)',
    '4.00 EUR',
    '### [Green saucer](https://shop.test/1)',
    '4.00 EUR',
    '### [White milk jug](https://shop.test/2)',
    '4.00 EUR',
  ]);
});

test('a product keeps its name, price and closed tabs, without reviews and other products', () => {
  const html = `${declare('Product')}<div><div><h1>Cup</h1><p>3.00 EUR</div>
    <div><p>${sentences('cup')}<div role=tabpanel hidden>Holds 200 ml.</div></div>
    <div class=reviews><p>${sentences('buyer')}</div><div>${cards}</div></div>`;
  expect(articleOf(html)).toEqual(['# Cup', '3.00 EUR', sentences('cup'), 'Holds 200 ml.']);
});

test.each([
  ['declares it', declare('DiscussionForumPosting'), ''],
  ['is named as one', '', 'forum-thread'],
])('a thread that %s keeps its replies, without quoted posts and signatures', (_, declaration, name) => {
  const opening = ['river', 'sea', 'lake', 'pond'].map(sentences);
  const html = `${declaration}<div class="${name}"><h1>Wet?</h1><div><p>${opening.join('<p>')}</div>
    <div class=comment><blockquote class=quote>Ann said so.</blockquote><p>${sentences('tide')}
    <div class=signature>Sent from my boat.</div></div>${comments('brook')}</div>`;
  expect(articleOf(html)).toEqual(['# Wet?', ...opening, sentences('tide'), sentences('brook')]);
});

test('a story loses its comments and its teasers, though they are longer', () => {
  const html = `${declare('NewsArticle')}<div><p>${sentences('river')}<p>${sentences('sea')}</p>
    <div>${cards}</div>${comments('lake', 'pond', 'tide')}</div>`;
  expect(articleOf(html)).toEqual([sentences('river'), sentences('sea')]);
});

test('a story keeps a refrain, and loses a hidden copy of itself', () => {
  const text = `<h1>The flood</h1><p>${sentences('river')}<p>${sentences('river')}</p>`;
  expect(articleOf(`<div>${text}<div style="display: none">${text}</div></div>`)).toEqual(
    Array(2).fill(sentences('river')),
  );
});

test.each(['class=has-sidebar', 'class=tag-cookies', 'id=how-to-plan-a-menu', 'hidden id=S:1'])(
  'a part of a story with %s is no clutter',
  (attributes) => {
    const html = `<div><p>${sentences('river')}<p>${sentences('sea')}<div ${attributes}><p>It fell.</div></div>`;
    expect(articleOf(html)).toContain('It fell.');
  },
);

const long = (word) => `<p>${sentences(word)} ${sentences(word)}</p>`;

test.each(['footer', 'dialog', 'div role=dialog'])('a long <%s> is not the content of a short page', (tag) => {
  const html = `<div><h1>Shop</h1><p>We open at nine.</div><${tag}>${long('law')}${long('cookie')}`;
  expect(articleOf(html).join(' ')).toMatch(/^(# Shop )?We open at nine\.$/);
});

test('a dialog is the content of a page that has no other', () => {
  expect(articleOf(`<div role=dialog><h1>The flood</h1><p>${sentences('river')}</div>`)).toContain(sentences('river'));
});

test('a card with the role of a button is content, and a control is not', () => {
  const html = `<main><h1>China</h1>${cards.replaceAll('<div ', '<div role=button ')}<div role=button>Load more</div></main>`;
  expect(articleOf(html)).toEqual(articleOf(`<main><h1>China</h1>${cards}</main>`));
});

test('a passage in <main> is content whatever its class, and a short line is not', () => {
  const html = `<main>${long('river')}${long('sea')}<div class=tabs-menu>${long('lake')}</div><p class=menu>Go up.</main>`;
  expect(articleOf(html).map((text) => text.split(' ')[1])).toEqual(['river', 'sea', 'lake']);
});

test.each(['<button><b>Add to bag</b></button>', '<input type=submit name=add-to-cart>'])(
  'a page with %s is a product, without its reviews and its links to other pages',
  (button) => {
    const html = `<div><h1>Cup</h1><p>3.00 EUR</p>${button}<p>${sentences('cup')}<p><a href=/all>See all our cups</a>
      <div class=reviews>${long('buyer')}</div></div>`;
    expect(articleOf(html)).toEqual(['# Cup', '3.00 EUR', sentences('cup')]);
  },
);

test('a listing with a button to buy in each card is still a listing', () => {
  const html = `<main><h1>China</h1>${cards.replaceAll('EUR', 'EUR<button>Add to cart</button>')}</main>`;
  expect(articleOf(html)).toEqual(articleOf(`<main><h1>China</h1>${cards}</main>`));
});

test('a wrapper with a misleading name is the content, and the clutter within it is not', () => {
  const html = `<div class=sidebar-layout><p>${sentences('river')}<p>${sentences('sea')}<p class=share>Tell all.</div>`;
  expect(articleOf(html)).toEqual([sentences('river'), sentences('sea')]);
});
