import { type Child, type Element, isElement, isText, type Node } from './tree.ts';

export interface Visitor {
  /** Returns whether to go into the element. If not, `leave` is not called for it. */
  enter(element: Element): boolean;
  leave(element: Element): void;
  text(value: string, node: Node): void;
}

/** Visits nodes and all below them in document order. It does not recurse, so depth cannot overflow the stack. */
export function walk(nodes: Child[], visitor: Visitor): void {
  for (const top of nodes) {
    for (let node: Child | null = top; node; node = stepFrom(node, top, visitor));
  }
}

/** Visits one node, leaves the elements that end with it, and returns the next node below `top`. */
function stepFrom(node: Child, top: Child, visitor: Visitor): Child | null {
  if (isText(node)) visitor.text(node.value, node);
  else if (isElement(node) && visitor.enter(node)) {
    if (node.firstChild) return node.firstChild;
    visitor.leave(node);
  }
  for (let done = node; done !== top; ) {
    if (done.nextSibling) return done.nextSibling;
    done = done.parentNode as Element;
    visitor.leave(done);
  }
  return null;
}
