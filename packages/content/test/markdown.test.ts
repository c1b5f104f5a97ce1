import { expect, test } from 'vitest';
import { extract, select, unmet } from '../src/index.ts';
import { pageOf } from './page-of.ts';

test.each([
  ['<base href=/d/><a href="x y">a</a> <a href="javascript:go()">b</a>', '[a](https://shop.test/d/x%20y) b'],
  ['<img src="data:," data-src=/i.png alt=cup><img src="data:,">', '![cup](https://shop.test/i.png)'],
  ['<h2><a href=#a>Use<br>it</a><a href=#a>¶</a></h2>', '## Use it'],
  ['<a href=/p><h3>Cup</h3><p>3</p></a>', '### [Cup](https://shop.test/p)\n\n[3](https://shop.test/p)'],
  ['&lt;script> *a* &amp;lt; <code>&lt;b>*</code><script>x</script>', '\\<script> \\*a\\* \\&lt; `<b>*`'],
  ['<div class=highlight-python><div><pre>if a:<br>  <b>b</b>()</pre></div></div>', '```python\nif a:\n  b()\n```'],
  ['<pre data-lang=md><div>```</div><div>a</div><button>Copy</button></pre>', '````md\n```\na\n````'],
  ['<b><p>a <strong>b</strong><p><em>c</em></p></b>', '**a b**\n\n***c***'],
  ['<ol start=3><li>a<ul><li>b</ul></ol>', '3.  a\n    -   b'],
  [
    '<table><caption>Sizes</caption><tr><td colspan=2>a|b<tr><td rowspan=2><p>c<p>d<td>e<td>f<tr><td>g<tr><td><td></table>',
    'Sizes\n\n| a\\|b |  |  |\n| --- | --- | --- |\n| c d | e | f |\n|  | g |  |\n|  |  |  |',
  ],
  ['<table><tr><td><h1>Layout</h1><td>text</table>', '# Layout\n\ntext'],
  ['<a href=/p><table><tr><td>a<td>b</table></a>', '[a](https://shop.test/p)\n\n[b](https://shop.test/p)'],
  [
    '<p># a<p>1<span>. b</span><p>- c<p>> d<p>e<br>===<p>~~~',
    '\\# a\n\n1\\. b\n\n\\- c\n\n\\> d\n\ne  \n\\===\n\n\\~\\~\\~',
  ],
  ['&lt;<span>b></span> &amp;<span>lt;</span> R&amp;D.', '\\<b> \\&lt; R&D.'],
  ['Go!<a href="/a(1)">[x]</a>', 'Go\\![\\[x\\]](https://shop.test/a\\(1\\))'],
  ['<img src=/i alt="a](b)\n\n<b>">', '![a\\](b) \\<b>](https://shop.test/i)'],
  ['<code>a`</code><code>b</code> <code>`</code>', '``a`b`` `` ` ``'],
  ['a<b> b </b>c<i> </i>d<b></b>', 'a **b** c d'],
  ['<h2>Issue #</h2>a<hr>b<br><br>c', '## Issue \\#\n\na\n\n---\n\nb\n\nc'],
  ['<blockquote><p>a<ul><li>b<li><li>c</ul></blockquote>d', '> a\n>\n> -   b\n> -   c\n\nd'],
  ['<ul><li><p>a<pre>b\n\nc</pre><li>d</ul>e', '-   a\n\n    ```\n    b\n\n    c\n    ```\n\n-   d\n\ne'],
  ['<ul><li>a<ul><li>b</ul>c<li>d</ul>', '-   a\n    -   b\n\n    c\n-   d'],
  ['<table><tr><td><code>a|b</code><td><ul><li>c<li>d</ul></table>', '| `a\\|b` | c d |\n| --- | --- |'],
])('the Markdown of %s', (html, markdown) => {
  expect(select(pageOf(html), '::markdown')).toBe(markdown);
});

test('a selector may name the table or the code itself', () => {
  const page = pageOf('<table><tr><th>k<th>v</table><pre>a</pre>');
  expect(select(page, ['table, pre::markdown'])).toEqual(['| k | v |\n| --- | --- |', '```\na\n```']);
});

test('a page whose Markdown would be huge fails', () => {
  const page = pageOf(`<a href=/${'x'.repeat(100_000)}>${'<p>a'.repeat(1000)}</a>`);
  const data = extract(page, { a: '::markdown' });
  expect([data, unmet(page, {}, data)]).toEqual([{ a: null }, expect.stringMatching(/over 64 MiB/)]);
});
