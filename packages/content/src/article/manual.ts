// The content of a documentation page. Readability looks for one run of prose, and on such a page it drops signatures,
// lists of links and whole sections. So the content is taken whole, less what the page marks as something else.

import { findElements } from '../html/query.ts';
import { ancestorsOf, attributeOf, type Element, isElement, isText, type Node, type Parent } from '../html/tree.ts';
import { isBoilerplate, isHidden, isNamedAsSiteClutter } from './clutter.ts';
import { isUnseen, type Skip } from './simple-html.ts';

/** A page with no code block is a manual if it has this many pieces of inline code. */
const MIN_INLINE_CODE = 5;
/** Without a `<main>`, the content is the innermost element that has the title and this share of the text. */
const MIN_TEXT_SHARE = 0.8;

const named = (pattern: RegExp) => (element: Element) => pattern.test(element.tagName);
const has = (parent: Parent, pattern: RegExp): boolean => findElements(parent, named(pattern), 1).length > 0;
const isLandmark = (element: Element): boolean =>
  named(/^(main|article)$/)(element) || attributeOf(element, 'role') === 'main';
const isComments = (element: Element): boolean =>
  /(^|[\s_-])(comments|comment-?list)($|[\s_-])/i.test(attributeOf(element, 'class') ?? '');

/** The characters that are not in links. */
function proseChars(node: Node): number {
  if (isText(node)) return node.value.trim().length;
  if (!('childNodes' in node) || (isElement(node) && (node.tagName === 'a' || isUnseen(node) || isBoilerplate(node))))
    return 0;
  return node.childNodes.reduce((total, child) => total + proseChars(child), 0);
}

/** The part of `root` to convert and what to leave out of it, or null if the page is not a manual. */
export function findManual(root: Parent): { content: Parent; skip: Skip } | null {
  const isShown = (element: Element): boolean =>
    !ancestorsOf(element).some((around) => isBoilerplate(around) || isComments(around) || around.tagName === 'aside');
  const code = findElements(root, named(/^(pre|code)$/)).filter(
    (element) => isShown(element) && !isHidden(element) && proseChars(element) > 0,
  );
  if (code.length < MIN_INLINE_CODE && !code.some(named(/^pre$/))) return null;

  const content = contentOf(root, code);
  const most = proseChars(content) / 2;
  const skip = (node: Node): boolean => {
    if (!isElement(node)) return false;
    // Highlighters give the parts of code any class, and a tab that is closed still holds an example.
    if (ancestorsOf(node).some(named(/^(pre|code)$/))) return isHidden(node);
    if (isBoilerplate(node) || isComments(node)) return true;
    if (named(/^(pre|code|h\d|section|table|t[rdh]|d[ltd])$/)(node) || has(node, /^(pre|h1)$/)) return false;
    // An <aside> is as often a note as a sidebar.
    if (node.tagName === 'aside' && findElements(node, named(/^a$/)).length * 40 > proseChars(node)) return true;
    return (isHidden(node) || isNamedAsSiteClutter(node)) && proseChars(node) <= most;
  };
  return { content, skip };
}

function contentOf(root: Parent, code: Element[]): Parent {
  const holds = (parent: Element, node: Node): boolean => ancestorsOf(node).includes(parent);
  const landmarks = findElements(root, isLandmark);
  const landmark = landmarks.find((element) => code.every((piece) => holds(element, piece)));
  let content: Parent = landmark ?? landmarks.find(({ tagName }) => tagName === 'main') ?? root;
  const title = findElements(content, named(/^h1$/)).find(
    (heading) => !ancestorsOf(heading).some(isBoilerplate) && proseChars(heading) > 0,
  );
  const least = MIN_TEXT_SHARE * proseChars(content);
  const blocks = code.filter(named(/^pre$/));
  const isWhole = (child: Element): boolean =>
    named(/^(div|main|article|section|body|html)$/)(child) &&
    proseChars(child) >= least &&
    [...blocks, ...(title ? [title] : [])].every((part) => holds(child, part));
  for (;;) {
    const inner: Element | undefined = content.childNodes.filter(isElement).find(isWhole);
    if (!inner) return content;
    content = inner;
  }
}
