import { DigitMarks } from './digit-marks.ts';
import { attributeOf, type Element, isElement, isText, type Parent } from './tree.ts';

export const NOT_SHOWN = new Set(['script', 'style', 'template']);

/** The elements that a browser puts on lines of their own. */
export const BLOCKS = new Set(
  `address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption figure footer form
   h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol optgroup option p pre search section summary table
   tbody tfoot thead title tr ul`.split(/\s+/),
);

const STRUCK = new Set(['del', 's', 'strike']);

/** Whether an element is shown with a line through it, as a former price is. */
export const isStruck = (element: Element): boolean =>
  STRUCK.has(element.tagName) || (attributeOf(element, 'style')?.includes('line-through') ?? false);

const isSpace = (character: string | undefined): boolean => character !== undefined && character <= ' ';

/**
 * An element's text, trimmed, without the scripts and styles within it. A `<br>` is a line break. Where the page has no
 * white space between two blocks they get a line break, and two cells get a space. So does the place of an element
 * that `isLeftOut`.
 */
export function textOf(root: Parent, isLeftOut?: (element: Element) => boolean): string {
  const parts: string[] = [];
  const marks = new DigitMarks();
  let gap = '';
  const add = (text: string): void => {
    if (gap && !isSpace(text[0]) && !isSpace(parts.at(-1)?.at(-1))) parts.push(gap);
    if (gap) marks.forget();
    parts.push(marks.text(text));
    gap = '';
  };
  const visit = (parent: Parent): void => {
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (isText(child)) add(child.value);
      if (!isElement(child) || NOT_SHOWN.has(child.tagName)) continue;
      if (isLeftOut?.(child)) {
        gap ||= ' ';
        continue;
      }
      const name = child.tagName;
      if (name === 'br') add('\n');
      const separator = BLOCKS.has(name) ? '\n' : name === 'td' || name === 'th' ? ' ' : '';
      if (separator && gap !== '\n') gap = separator;
      marks.open(name);
      visit(child);
      marks.close(name);
      if (separator && gap !== '\n') gap = separator;
    }
  };
  visit(root);
  return parts.join('').trim();
}
