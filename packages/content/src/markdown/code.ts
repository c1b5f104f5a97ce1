import { DigitMarks } from '../html/digit-marks.ts';
import { BLOCKS } from '../html/text.ts';
import { attributeOf, childrenOf, type Element, isElement } from '../html/tree.ts';
import { walk } from '../html/walk.ts';
import { fenceFor } from './writer.ts';

const LANGUAGE = /(?:^|\s)(?:lang(?:uage)?-|highlight-(?:source-)?|brush:\s*)([\w+#-]+)/;

/** The text of a piece of code. Highlighters write a line as a block, or end it with a `<br>`. */
export function codeOf(root: Element, isLeftOut: (element: Element) => boolean): string {
  const marks = new DigitMarks();
  const parts: string[] = [];
  let lineEnded = false;
  const add = (text: string): void => {
    if (lineEnded && !text.startsWith('\n')) parts.push(marks.text('\n'));
    lineEnded = false;
    parts.push(marks.text(text));
  };
  walk(childrenOf(root), {
    text: add,
    enter(element) {
      if (element.tagName === 'button' || isLeftOut(element)) return false;
      if (element.tagName === 'br') parts.push(marks.text('\n'));
      marks.open(element.tagName);
      return true;
    },
    leave({ tagName, firstChild }) {
      marks.close(tagName);
      if (!BLOCKS.has(tagName)) return;
      if (!firstChild) add('\n');
      lineEnded = !parts.at(-1)?.endsWith('\n');
    },
  });
  return parts.join('');
}

/** The lines of a `<pre>` as a fenced block. An empty one has none. */
export function codeBlock(pre: Element, code: string): string[] {
  if (code.trim() === '') return [];
  const fence = fenceFor(code, 3);
  return [fence + languageOf(pre), ...code.replace(/\n$/, '').split(/\r\n?|\n/), fence];
}

/** Highlighters name the language on the `<code>`, on the `<pre>`, or on one of the two elements around that. */
function languageOf(pre: Element): string {
  const around = pre.parentNode;
  const places = [childrenOf(pre).find(({ nodeName }) => nodeName === 'code'), pre, around];
  for (const place of [...places, around && isElement(around) ? around.parentNode : null]) {
    if (!place || !isElement(place)) continue;
    const named = attributeOf(place, 'data-language') ?? attributeOf(place, 'data-lang');
    const language = LANGUAGE.exec(named ? `lang-${named}` : (attributeOf(place, 'class') ?? ''))?.[1];
    if (language) return /^(default|none)$/.test(language) ? '' : language;
  }
  return '';
}
