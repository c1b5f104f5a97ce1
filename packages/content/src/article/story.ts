// The text of a news story or a blog post: what Readability keeps, less the captions, bylines and teasers within that.

import { BLOCKS } from '../html/text.ts';
import { ancestorsOf, attributeOf, type Element, isElement, isText, type Node, type Parent } from '../html/tree.ts';
import { isBoilerplate, isHidden, isNamedAsStoryClutter } from './clutter.ts';
import { readableNodes } from './readable.ts';
import type { Skip } from './simple-html.ts';

/** Texts and images that follow one another in one block. */
interface Paragraph {
  /** The name of that block. */
  kind: string;
  nodes: Node[];
  text: string;
  linkChars: number;
}

/** Elements of one class that hold more of the story than this are the story, whatever the class says. */
const MAX_CLUTTER_SHARE = 0.4;
/** The lines above the title, and those after the last sentence, are dropped only while they are this little. */
const MAX_EDGE_SHARE = 0.1;
/** With less text than this, the story is probably within something that the page hides until a script runs. */
const MIN_STORY_CHARS = 140;
const MIN_TEASER_CHARS = 25;
const LONG_PARAGRAPH_CHARS = 160;
const SENTENCE_END = /[.!?。！？؟।]["'”’»)\]]*\s*$/u;
const ADVERT_LABEL =
  /^\W*(ad|advert|advertisement|sponsored|anzeige|werbung|publicidade?|publicité|pubblicità|реклама)\W*$/i;

const charsOf = (node: Node): number => (isText(node) ? node.value.trim().length : 0);
const total = (nodes: Node[]): number => nodes.reduce((sum, node) => sum + charsOf(node), 0);
const sizeOf = (paragraphs: Paragraph[]): number => total(paragraphs.flatMap(({ nodes }) => nodes));
const blockOf = (node: Node): Element | undefined => ancestorsOf(node).find(({ tagName }) => BLOCKS.has(tagName));
const comparable = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Says which nodes below `root` are not part of its story. `title` is the page's `<title>`. */
export function outsideStory(root: Parent, title: string): Skip {
  const shown = readableNodes(root, (node) => isElement(node) && (isHidden(node) || isBoilerplate(node)));
  const everything =
    total(shown) < MIN_STORY_CHARS ? readableNodes(root, (node) => /^(nav|footer)$/.test(node.nodeName)) : [];
  const readable = total(everything) > 4 * MIN_STORY_CHARS ? everything : shown;
  const all = paragraphsOf(withoutClutter(readable));
  const prose = all.filter((paragraph) => !isTeaser(paragraph) && !ADVERT_LABEL.test(paragraph.text));
  // Where links are most of the text, as in a reading list, they are the story.
  const paragraphs = withoutEdges(sizeOf(prose) < sizeOf(all) / 2 ? all : prose, title);
  const kept = new Set(paragraphs.flatMap(({ nodes }) => nodes.flatMap((node) => [node, ...ancestorsOf(node)])));
  return (node) => !kept.has(node) && !isSpacing(node);
}

/** What has no words, and yet keeps words apart or cells in their columns. */
function isSpacing(node: Node): boolean {
  if (!isElement(node)) return charsOf(node) === 0;
  return /^(br|td|th)$/.test(node.tagName) || (node.childNodes.length > 0 && node.childNodes.every(isSpacing));
}

function withoutClutter(nodes: Node[]): Node[] {
  const chars = new Map<Element, number>();
  for (const node of nodes) {
    for (const element of ancestorsOf(node)) chars.set(element, (chars.get(element) ?? 0) + charsOf(node));
  }
  const classOf = (element: Element): string => `${element.tagName}.${attributeOf(element, 'class')}`;
  const suspects = [...chars].filter(([element, count]) => {
    const block = BLOCKS.has(element.tagName) ? element : blockOf(element);
    // A date or an author within a sentence or a table's row is part of it.
    const standsAlone = block?.tagName !== 'tr' && (block?.tagName !== 'p' || 2 * count >= (chars.get(block) ?? 0));
    return standsAlone && isNamedAsStoryClutter(element);
  });
  const byClass = new Map<string, number>();
  for (const [element, count] of suspects) byClass.set(classOf(element), (byClass.get(classOf(element)) ?? 0) + count);
  const most = MAX_CLUTTER_SHARE * total(nodes);
  const clutter = new Set(
    suspects.map(([element]) => element).filter((element) => (byClass.get(classOf(element)) ?? 0) <= most),
  );
  return nodes.filter((node) => !ancestorsOf(node).some((element) => clutter.has(element)));
}

function paragraphsOf(nodes: Node[]): Paragraph[] {
  const paragraphs: Paragraph[] = [];
  let previous: Element | undefined;
  for (const node of nodes) {
    const [block, ancestors] = [blockOf(node), ancestorsOf(node)];
    const kind = ancestors.some(({ tagName }) => tagName === 'blockquote') ? 'blockquote' : (block?.tagName ?? '');
    const paragraph = (block === previous && paragraphs.pop()) || { kind, nodes: [], text: '', linkChars: 0 };
    paragraphs.push(paragraph);
    previous = block;
    paragraph.nodes.push(node);
    if (isText(node)) paragraph.text += node.value.replace(/\s+/g, ' ');
    const leadsAway = (element: Element): boolean =>
      element.tagName === 'a' && /^[^#]/.test(attributeOf(element, 'href') ?? '');
    if (ancestors.some(leadsAway)) paragraph.linkChars += charsOf(node);
  }
  return paragraphs;
}

/** A line that is little but another page's headline, such as "Read more: …". */
function isTeaser({ kind, text, linkChars }: Paragraph): boolean {
  if (kind === 'tr' || kind === 'blockquote' || /https?:\/\/|www\./.test(text)) return false;
  return linkChars > MIN_TEASER_CHARS && linkChars > 0.7 * text.trim().length;
}

/** Drops the headline with what stands above it, and the labels that follow the last sentence, such as "Comments". */
function withoutEdges(paragraphs: Paragraph[], title: string): Paragraph[] {
  const most = Math.max(LONG_PARAGRAPH_CHARS, MAX_EDGE_SHARE * sizeOf(paragraphs));
  const isHeadline = ({ kind, text }: Paragraph): boolean =>
    /^h[12]$/.test(kind) && comparable(text) !== '' && comparable(title).includes(comparable(text));
  const isBody = ({ kind, text }: Paragraph): boolean =>
    /^(tr|li|dd|blockquote)$/.test(kind) ||
    (!/^h\d$/.test(kind) && (text.length > LONG_PARAGRAPH_CHARS || SENTENCE_END.test(text)));
  const [start, end] = [paragraphs.findIndex(isHeadline) + 1, paragraphs.findLastIndex(isBody) + 1];
  if (end <= start) return paragraphs;
  return paragraphs.slice(
    sizeOf(paragraphs.slice(0, start)) <= most ? start : 0,
    sizeOf(paragraphs.slice(end)) <= most ? end : undefined,
  );
}
