const MARKS: Record<string, string> = { sup: '^', sub: '_' };

/**
 * Keeps raised and lowered digits from running into the number beside them: `5,000<sup>1</sup>` reads `5,000^1`, and
 * `<sup>1</sup>5,000` reads `1 5,000`. It is told of a page's tags and texts in their order.
 */
export class DigitMarks {
  #previous = '';
  #mark = '';

  open(tagName: string): void {
    if (tagName === 'sup' || tagName === 'sub') this.#mark = MARKS[tagName] as string;
  }

  close(tagName: string): void {
    if (tagName === 'sup' || tagName === 'sub') this.#mark = ' ';
  }

  /** A line or a cell has ended, which sets the digits apart already. */
  forget(): void {
    this.#previous = '';
  }

  /** The text, with a mark before it if it needs one. */
  text(text: string): string {
    if (text === '') return text;
    const [mark, previous] = [this.#mark, this.#previous];
    this.#mark = '';
    this.#previous = text;
    if (mark === '' || !/\d/.test(previous.slice(-1))) return text;
    return (mark === ' ' ? /^\d/ : /^[-−+]?\d/).test(text) ? mark + text : text;
  }
}
