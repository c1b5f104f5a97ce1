import { InputError } from '@steadfetch/core';
import { type Entry, escapeTemplates, fromDraft, rejected } from '../entries/entry.ts';
import { breakInside } from '../entries/list.ts';
import { feedByLine, splitLines } from '../input/text.ts';
import { xmlReader } from '../input/xml.ts';
import { isBareUrl, isFullUrl, shown, trim } from '../url.ts';

const ROOTS = new Set(['urlset', 'sitemapindex', 'rss', 'rdf', 'feed']);
/** The child that holds each kind of item's address. An extension's `loc` has another parent. */
const ADDRESS_TAGS = new Map([
  ['url', 'loc'],
  ['sitemap', 'loc'],
  ['item', 'link'],
  ['entry', 'link'],
]);

const LASTMOD_TAGS = new Set(['lastmod', 'updated']);
/** A date is far shorter than this. */
const LONGEST_LASTMOD = 100;

function located(typed: string, place: string, isSitemap: boolean, base: string | undefined): Entry {
  const text = trim(typed);
  const why = text.includes('\ufffd') ? 'url has bytes that are not valid in its encoding' : breakInside(text);
  if (why) return rejected(place, why, text);
  const url = text !== '' && !URL.canParse(text) && URL.canParse(text, base) ? new URL(text, base).href : text;
  return fromDraft({ url: escapeTemplates(isSitemap ? `sitemap:${url}` : url) }, place, 'file');
}

/** A urlset, a sitemap index, or an RSS or Atom feed. `base` is where it was fetched from. */
export async function* readXmlSitemap(
  texts: AsyncIterable<string>,
  name: string,
  base?: string,
): AsyncGenerator<Entry[]> {
  const position = { line: 1 };
  let entries: Entry[] = [];
  let [rooted, found, line] = [false, false, 1];
  const refusal = (what: string): InputError =>
    new InputError(`${name} is ${what}, not a sitemap; a site's robots.txt usually names its sitemaps`);
  /** The base URL within each open element, which `xml:base` may change. */
  const bases = [base];
  /** An item's permanent link, which stands in where it has no other. */
  let permalink = '';
  let isPermalink = false;
  /** An item's entries wait for its end, since its `lastmod` may follow its address. */
  let ofItem: Entry[] = [];
  let lastmod = '';
  const add = (text: string, item: string): void => {
    // A sitemap's `example.com/page` has lost its scheme. In an Atom feed the same text is a relative link.
    const relativeTo =
      item !== 'entry' && isBareUrl(trim(text)) && !trim(text).startsWith('/') ? undefined : bases.at(-1);
    ofItem.push(located(text, `${name}:${line}`, item === 'sitemap', relativeTo));
    found = true;
  };
  const isItem = (tag: string, parent = ''): boolean =>
    ADDRESS_TAGS.has(tag) && (ROOTS.has(parent) || (parent === 'channel' && tag === 'item'));
  const reader = xmlReader(name, {
    open(tag, attributes, parent): void {
      const { href, rel = 'alternate', 'xml:base': ownBase } = attributes;
      line = position.line;
      bases.push(
        (ownBase && URL.canParse(ownBase, bases.at(-1)) && new URL(ownBase, bases.at(-1)).href) || bases.at(-1),
      );
      if (parent === undefined && !rooted) {
        if (!ROOTS.has(tag)) throw refusal(tag === 'html' ? 'an HTML page' : `a <${shown(tag)}> document`);
        rooted = true;
      }
      if (isItem(tag, parent)) [found, permalink, lastmod] = [false, '', ''];
      isPermalink = tag === 'guid' && (attributes.isPermaLink ?? attributes.ispermalink)?.toLowerCase() !== 'false';
      if (tag !== 'link' || !href || rel !== 'alternate') return;
      if (parent === 'entry' && !found) add(href, parent);
      else if (parent === 'item') permalink = href;
    },
    close(tag, text, parent = ''): void {
      if (ADDRESS_TAGS.get(parent) === tag && trim(text) !== '') add(text, parent);
      else if (isPermalink && parent === 'item' && /^(https?:)?\//i.test(trim(text))) permalink ||= text;
      else if (isItem(tag, parent) && !found) {
        if (permalink) add(permalink, tag);
        else entries.push(rejected(`${name}:${line}`, `<${tag}> has no <${ADDRESS_TAGS.get(tag)}>`));
      }
      if (LASTMOD_TAGS.has(tag) && ADDRESS_TAGS.has(parent)) lastmod = trim(text).slice(0, LONGEST_LASTMOD);
      if (isItem(tag, parent) || bases.length <= 2) {
        for (const entry of ofItem) entries.push(lastmod && entry.type === 'record' ? { ...entry, lastmod } : entry);
        ofItem = [];
      }
      isPermalink = false;
      bases.pop();
    },
  });
  for await (const text of texts) {
    feedByLine(text, position, reader.write);
    yield entries;
    entries = [];
  }
  reader.end();
  if (!rooted) throw refusal('an empty document');
}

/** A fetched text sitemap. It is a site's text, so a line is never a record with headers or a method. */
export async function* readTextSitemap(texts: AsyncIterable<string>, name: string): AsyncGenerator<Entry[]> {
  for await (const lines of splitLines(texts, name)) {
    yield lines
      .filter(({ text }) => !/^(?:#|$)/.test(trim(text)))
      .map(({ text, number }) =>
        isFullUrl(text)
          ? located(text, `${name}:${number}`, false, undefined)
          : rejected(`${name}:${number}`, 'url must start with http:// or https://', text),
      );
  }
}
