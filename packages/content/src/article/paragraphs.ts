// Drops single paragraphs within the content, by what they say and where they stand.

import { headingLevel } from '../markdown/markdown.ts';
import { charsOf, type Paragraph, sum } from './outline.ts';

/** The lines above the title, and those after the last sentence, are dropped only while they are this little. */
const MAX_EDGE_SHARE = 0.1;
const LONG_PARAGRAPH_CHARS = 160;
/** A linked heading this short names the subject of its section, such as a product. */
const MAX_NAME_CHARS = 25;
const MIN_TEASER_SHARE = 0.7;
/** A shorter text, such as a price, may well stand in a page twice. */
const MIN_REPEAT_CHARS = 40;
const SENTENCE_END = /[.!?。！？؟।]["'”’»)\]]{0,4}$/u;
const MAX_LABEL_CHARS = 30;
const ADVERT_LABEL =
  /^\W*(ad|advert|advertisement|sponsored|anzeige|werbung|publicidade?|publicité|pubblicità|реклама)\W*$/i;

const textOf = ({ texts }: Paragraph): string => texts.map(({ value }) => value.trim()).join(' ');
const comparable = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const sizeOf = (paragraphs: Paragraph[]): number => sum(paragraphs, charsOf);

export const isAdvertLabel = (paragraph: Paragraph): boolean =>
  paragraph.chars < MAX_LABEL_CHARS && paragraph.block.name !== 'tr' && ADVERT_LABEL.test(textOf(paragraph));

/** A line that is little but another page's headline, such as "Read more: …". */
function isTeaser(paragraph: Paragraph): boolean {
  const { block, chars, linkChars, isQuoted } = paragraph;
  if (linkChars <= MIN_TEASER_SHARE * chars) return false;
  if (headingLevel(block.name) > 0 && chars <= MAX_NAME_CHARS) return false;
  return block.name !== 'tr' && !isQuoted && !/https?:\/\/|www\./.test(textOf(paragraph));
}

/** Where links are most of the text, as in a reading list, they are the story. */
export function withoutTeasers(paragraphs: Paragraph[]): Paragraph[] {
  const rest = paragraphs.filter((paragraph) => !isTeaser(paragraph));
  return sizeOf(rest) < sizeOf(paragraphs) / 2 ? paragraphs : rest;
}

/** Pages repeat a text for each size of screen, and a reply quotes a post. Each card keeps its own copy. */
export function withoutRepeats(paragraphs: Paragraph[]): Paragraph[] {
  const seen = new Set<string>();
  return paragraphs.filter((paragraph) => {
    const { block, chars } = paragraph;
    if (chars < MIN_REPEAT_CHARS || block.name === 'tr' || block.name === 'pre') return true;
    const key = `${block.card?.index} ${textOf(paragraph)}`;
    return !seen.has(key) && seen.add(key);
  });
}

/** Drops the headline with what stands above it, and the labels that follow the last sentence, such as "Comments". */
export function withoutEdges(paragraphs: Paragraph[], title: string): Paragraph[] {
  const most = Math.max(LONG_PARAGRAPH_CHARS, MAX_EDGE_SHARE * sizeOf(paragraphs));
  const titleText = comparable(title.slice(0, 2 * LONG_PARAGRAPH_CHARS));
  const isHeadline = (paragraph: Paragraph): boolean => {
    const text = /^h[12]$/.test(paragraph.block.name) ? comparable(textOf(paragraph)) : '';
    return text !== '' && titleText.includes(text);
  };
  const isBody = (paragraph: Paragraph): boolean => {
    const { block, chars, isQuoted } = paragraph;
    if (isQuoted || /^(tr|li|dd)$/.test(block.name)) return true;
    return headingLevel(block.name) === 0 && (chars > LONG_PARAGRAPH_CHARS || SENTENCE_END.test(textOf(paragraph)));
  };
  const [start, end] = [paragraphs.findIndex(isHeadline) + 1, paragraphs.findLastIndex(isBody) + 1];
  if (end <= start) return paragraphs;
  return paragraphs.slice(
    sizeOf(paragraphs.slice(0, start)) <= most ? start : 0,
    sizeOf(paragraphs.slice(end)) <= most ? end : undefined,
  );
}
