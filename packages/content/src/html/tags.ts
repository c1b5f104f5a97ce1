// What the HTML standard's rules for the content of <body> do with each tag.
import type { html } from 'parse5';
import { parse5 } from '../libraries.ts';
import type { Markup } from './markup.ts';

/**
 * A `block`, a `heading` and an `item` close an open paragraph. A `formatting` element is opened again after misnested tags.
 * A `void` one has no content. An `other` has rules of its own, and an `ordinary` one has none.
 */
type Kind = 'ordinary' | 'formatting' | 'block' | 'heading' | 'item' | 'void' | 'other';

export interface Tag {
  name: string;
  id: html.TAG_ID;
  kind: Kind;
}

const NAMES: Record<Exclude<Kind, 'other'>, string> = {
  // So is every name that parse5 does not know.
  ordinary: 'label noscript span sub sup var',
  formatting: 'a b big code em font i s small strike strong tt u',
  block: `address article aside blockquote center details dialog dir div dl fieldset figcaption figure footer header hgroup
    main menu nav ol p search section summary ul`,
  heading: 'h1 h2 h3 h4 h5 h6',
  item: 'dd dt li',
  void: 'area br embed img input link meta source wbr',
};
const KINDS = new Map(
  Object.entries(NAMES).flatMap(([kind, names]) => names.split(/\s+/).map((name) => [name, kind as Kind])),
);

/** The tags that were last seen, by a hash of their names. To find one here makes no string. */
const seen = new Array<Tag | undefined>(1024).fill(undefined);
/** A longer name would be a view of its page, and keep all of that in memory. */
const LONGEST_SEEN = 12;

/** Whether a page has this name, in lower-case ASCII, between two places. */
export function hasName({ bytes }: Markup, from: number, to: number, name: string): boolean {
  if (to - from !== name.length) return false;
  for (let at = from; at < to; at++) {
    const code = name.charCodeAt(at - from);
    if (code !== bytes[at] || code > 127) return false;
  }
  return true;
}

function tagNamed(name: string): Tag {
  const { getTagID, TAG_ID } = parse5().html;
  const id = getTagID(name);
  return { name, id, kind: KINDS.get(name) ?? (id === TAG_ID.UNKNOWN ? 'ordinary' : 'other') };
}

/** The tag whose name stands between two places of a page. */
export function tagAt(markup: Markup, from: number, to: number): Tag {
  let hash = 0;
  for (let at = from; at < to; at++) hash = (hash * 37 + (markup.bytes[at] as number)) & 1023;
  const known = seen[hash];
  if (known && hasName(markup, from, to, known.name)) return known;
  const tag = tagNamed(markup.name(from, to));
  if (to - from <= LONGEST_SEEN) seen[hash] = tag;
  return tag;
}
