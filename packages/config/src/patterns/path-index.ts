/** Items by a piece of text, and the lengths of those pieces, which say what to cut from a path to look them up. */
class Pieces<Item> {
  readonly #items = new Map<string, Item[]>();
  readonly #lengths = new Set<number>();

  add(piece: string, item: Item): void {
    const items = this.#items.get(piece) ?? [];
    items.push(item);
    this.#items.set(piece, items);
    this.#lengths.add(piece.length);
  }

  /** Adds the items whose piece stands in `text` at `start`. */
  collect(text: string, start: number, found: Set<Item>): void {
    for (const length of this.#lengths)
      for (const item of this.#items.get(text.slice(start, start + length)) ?? []) found.add(item);
  }
}

/** The text between a pattern's stars. It is in lower case, because `*.pdf` also matches `.PDF`. */
const piecesOf = (pattern: string): string[] => pattern.toLowerCase().split('*');

/**
 * Finds the few patterns that may match a path without trying them all. A path that matches holds every piece of the
 * pattern, so each pattern is filed under the piece that the fewest others have.
 */
export class PathIndex<Item extends { path: string }> {
  readonly #atStart = new Pieces<Item>();
  readonly #anywhere = new Pieces<Item>();

  constructor(items: Item[]) {
    const uses = new Map<string, number>();
    for (const piece of items.flatMap(({ path }) => piecesOf(path))) uses.set(piece, (uses.get(piece) ?? 0) + 1);
    const rarer = (a: string, b: string): string => (b && (uses.get(b) ?? 0) < (uses.get(a) ?? 0) ? b : a);
    for (const item of items) {
      const pieces = piecesOf(item.path);
      const rarest = pieces.reduce(rarer);
      (rarest === pieces[0] ? this.#atStart : this.#anywhere).add(rarest, item);
    }
  }

  /** Every item whose pattern matches the path, and perhaps some more. */
  candidates(path: string): Item[] {
    const text = path.toLowerCase();
    const found = new Set<Item>();
    this.#atStart.collect(text, 0, found);
    for (let start = 0; start < text.length; start++) this.#anywhere.collect(text, start, found);
    return [...found];
  }
}
