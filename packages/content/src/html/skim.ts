// A crawl with no rules needs only a few kinds of tag, and a tree costs several times as much as finding them.
// This knows only regular HTML, and gives up on anything else. skim.test.ts compares what it finds with the tree.
import { entities } from '../libraries.ts';
import type { Element } from './tree.ts';

/** What these hold is text, up to their end tag. */
const RAW_TEXT = ['script', 'style', 'title', 'textarea', 'xmp', 'iframe', 'noembed', 'noframes'];
/** Whether the tags in or after these count as elements depends on the tree around them. */
const NEED_TREE = ['svg', 'math', 'template', 'select', 'frameset', 'frame', 'plaintext'];

const SPACE = '\\t\\n\\f\\r ';
const NAME = `[a-z][^${SPACE}/>]*`;
const ATTRIBUTE = `[${SPACE}]+([^${SPACE}/>=]+)(?:=(?:"([^"]*)"|'([^']*)'|([^${SPACE}>"'][^${SPACE}>]*)))?`;
const TAG_END = `[${SPACE}]*/?>`;
/** The counts are bounded because each repetition takes room on the engine's stack. */
const ATTRIBUTES = `(?:${ATTRIBUTE.replace(/\((?!\?)/g, '(?:')}){0,100}`;
const NO_ELEMENT = `[^<]+|</${NAME}>|<!--(?:-?>|.*?--!?>)|<!doctype[^>]*>|<(?![a-z/!?])`;

const START_TAG = new RegExp(`<(${NAME})${ATTRIBUTES}${TAG_END}`, 'iy');
const NEXT_ATTRIBUTE = new RegExp(ATTRIBUTE, 'y');
const END_TAGS = new Map(RAW_TEXT.map((name) => [name, new RegExp(`</${name}[${SPACE}/>]`, 'gi')]));
const skippers = new WeakMap<ReadonlySet<string>, RegExp>();

/** Matches a stretch of text and tags, up to the next tag that must be looked at. */
function skipperFor(names: ReadonlySet<string>): RegExp {
  let skipper = skippers.get(names);
  if (!skipper) {
    const stops = [...names, ...RAW_TEXT, ...NEED_TREE].join('|');
    const other = `<(?!(?:${stops})[${SPACE}/>])${NAME}${ATTRIBUTES}${TAG_END}`;
    skipper = new RegExp(`(?:${NO_ELEMENT}|${other}){1,200}`, 'isy');
    skippers.set(names, skipper);
  }
  return skipper;
}

/** A repeated attribute stays in the list, where `attributeOf` finds the first, as a browser does. */
function elementAt(html: string, start: number, tagName: string): Element {
  const attrs: Element['attrs'] = [];
  NEXT_ATTRIBUTE.lastIndex = start + 1 + tagName.length;
  for (let found = NEXT_ATTRIBUTE.exec(html); found; found = NEXT_ATTRIBUTE.exec(html)) {
    const written = found[2] ?? found[3] ?? found[4] ?? '';
    const value = written.includes('&') ? entities().decodeHTMLAttribute(written) : written;
    attrs.push({ name: (found[1] as string).toLowerCase(), value });
  }
  const namespaceURI = 'http://www.w3.org/1999/xhtml' as Element['namespaceURI'];
  return { nodeName: tagName, tagName, attrs, namespaceURI, parentNode: null, childNodes: [] };
}

/** The elements with these names, without their content, and identical tags once. Null where it takes a tree to find them. */
export function skim(html: string, names: ReadonlySet<string>): Element[] | null {
  if (html.includes('\0')) return null;
  const skipper = skipperFor(names);
  const elements = new Map<string, Element>();
  for (let at = 0; at < html.length; ) {
    skipper.lastIndex = START_TAG.lastIndex = at;
    if (skipper.test(html)) {
      at = skipper.lastIndex;
      continue;
    }
    const [tag = '', written] = START_TAG.exec(html) ?? [];
    const name = written?.toLowerCase();
    if (!name || NEED_TREE.includes(name)) return null;
    if (names.has(name) && !elements.has(tag)) elements.set(tag, elementAt(html, at, name));
    at = START_TAG.lastIndex;
    const endTag = END_TAGS.get(name);
    if (!endTag) continue;
    endTag.lastIndex = at;
    const end = endTag.exec(html)?.index ?? html.length;
    // After a comment's start, a `</script>` may not be the script's end.
    if (name === 'script' && html.slice(at, end).includes('<!--')) return null;
    at = end;
  }
  return [...elements.values()];
}
