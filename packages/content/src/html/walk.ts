import { type Element, isElement, isText, type Node, type Parent } from './tree.ts';

export interface Visitor {
  /** Returns whether to go into the element. If not, `leave` is not called for it. */
  enter(element: Element): boolean;
  leave(element: Element): void;
  text(value: string, node: Node): void;
}

/** Visits nodes and all below them in document order. It keeps its own stack, so depth cannot overflow it. */
export function walk(nodes: Node[], visitor: Visitor): void {
  const open: Element[] = [];
  const places: number[] = [];
  let [siblings, place] = [nodes, 0];
  for (;;) {
    const node = siblings[place++];
    if (!node) {
      const element = open.pop();
      if (!element) return;
      visitor.leave(element);
      siblings = (open[open.length - 1] as Parent | undefined)?.childNodes ?? nodes;
      place = places.pop() as number;
    } else if (isText(node)) visitor.text(node.value, node);
    else if (isElement(node) && visitor.enter(node)) {
      open.push(node);
      places.push(place);
      siblings = node.childNodes;
      place = 0;
    }
  }
}
