// These functions run inside the page. Playwright sends their source there, so each can use nothing else of this file.

interface DomNode {
  nodeType: number;
  localName?: string;
  childNodes: Iterable<DomNode>;
  shadowRoot?: DomParent | null;
  assignedSlot?: DomNode | null;
  assignedNodes?(): DomNode[];
  append(...nodes: DomNode[]): void;
}

interface DomParent extends DomNode {
  querySelectorAll(selector: string): Iterable<DomElement>;
}

interface DomElement extends DomParent {
  outerHTML: string;
  scrollTop: number;
  scrollHeight: number;
  clientHeight: number;
  data?: string;
  scrollTo(options: { top: number; behavior: 'instant' }): void;
}

declare const document: DomParent & {
  doctype: DomNode | null;
  documentElement: DomElement;
  scrollingElement: DomElement | null;
  implementation: { createHTMLDocument(): { importNode(node: DomNode, deep: boolean): DomElement } };
};
declare const XMLSerializer: new () => { serializeToString(node: DomNode): string };
declare function getComputedStyle(element: DomElement): { overflowY: string };
declare function requestAnimationFrame(callback: () => void): void;
declare function dispatchEvent(event: Event): void;

/** The page as HTML. An open shadow root stands in its host as the browser shows it, with its slots filled. */
export function serialise(): string {
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  if (![...document.querySelectorAll('*')].some((element) => element.shadowRoot))
    return doctype + (document.documentElement?.outerHTML ?? '');
  // A document with no window runs no constructor of a custom element, and loads nothing.
  const inert = document.implementation.createHTMLDocument();
  const copyInto = (parent: DomNode, nodes: Iterable<DomNode>): void => {
    for (const node of nodes) {
      const assigned = node.assignedNodes?.() ?? [];
      if (assigned.length > 0) copyInto(parent, assigned);
      else parent.append(copyOf(node));
    }
  };
  const copyOf = (node: DomNode): DomElement => {
    const copy = inert.importNode(node, node.localName === 'template');
    const children = [...node.childNodes];
    // A child that no slot shows may still hold data, as a script does.
    copyInto(
      copy,
      node.shadowRoot ? [...node.shadowRoot.childNodes, ...children.filter((one) => !one.assignedSlot)] : children,
    );
    return copy;
  };
  return doctype + copyOf(document.documentElement).outerHTML;
}

/** How much the page holds: its elements, its characters, and its tallest box, which alone grows where a list reuses its rows. */
export function measure(): number[] {
  // Trackers add these at every click.
  const ignored = new Set(['head', 'script', 'style', 'link', 'iframe', 'noscript']);
  let [elements, characters, height] = [0, 0, 0];
  const visit = (parent: DomNode): void => {
    for (const node of parent.childNodes as Iterable<DomElement>) {
      if (node.nodeType === 3) characters += node.data?.length ?? 0;
      if (node.nodeType !== 1 || ignored.has(node.localName ?? '')) continue;
      elements++;
      height = Math.max(height, node.scrollHeight);
      if (node.shadowRoot) visit(node.shadowRoot);
      visit(node);
    }
  };
  visit(document);
  return [elements, characters, height];
}

/** Scrolls the window, and each box that scrolls, to its present end. It goes a screen at a time, since a jump may pass what loads more. */
export async function scrollToEnd(): Promise<void> {
  const MOST_FRAMES = 60;
  const within = (root: DomParent): DomElement[] =>
    [...root.querySelectorAll('*')].flatMap((one) => (one.shadowRoot ? [one, ...within(one.shadowRoot)] : one));
  const boxes = within(document).filter(
    (box) => box.scrollHeight > box.clientHeight && /auto|scroll/.test(getComputedStyle(box).overflowY),
  );
  const scroll = async (box: DomElement): Promise<void> => {
    const end = box.scrollHeight - box.clientHeight;
    const stride = Math.max(box.clientHeight, (end - box.scrollTop) / MOST_FRAMES, 1);
    for (let top = box.scrollTop; top < end; top += stride) {
      box.scrollTo({ top: Math.min(top + stride, end), behavior: 'instant' });
      await new Promise<void>((resolve) => requestAnimationFrame(resolve));
    }
  };
  await Promise.all([document.scrollingElement ?? document.documentElement, ...boxes].map(scroll));
  // A page that is shorter than the window cannot move, and may still be listening.
  dispatchEvent(new Event('scroll'));
}
