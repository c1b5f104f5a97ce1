import { InputError } from '@steadfetch/core';
import { Parser } from 'htmlparser2';
import { inMib, LIMITS } from '../limits.ts';

export type Attributes = Record<string, string>;

/** Tags come in lower case and without their prefix; attributes as they are written. */
export interface XmlVisitor {
  open?(tag: string, attributes: Attributes, parent: string | undefined): void;
  /** `text` is what stands after the element's last child: all of it, for a leaf. */
  close?(tag: string, text: string, parent: string | undefined): void;
}

export interface XmlReader {
  write(text: string): void;
  end(): void;
}

/** A streaming parser within the limits. It expands no entity that a document defines. */
export function xmlReader(name: string, visitor: XmlVisitor): XmlReader {
  const path: string[] = [];
  let [text, sinceTag] = ['', 0];
  const parser = new Parser(
    {
      onopentag(qualified: string, attributes: Attributes): void {
        if (path.length >= LIMITS.nesting) {
          throw new InputError(`${name} is nested more than ${LIMITS.nesting} levels deep; look for an unclosed tag`);
        }
        const tag = qualified.slice(qualified.indexOf(':') + 1).toLowerCase();
        visitor.open?.(tag, attributes, path.at(-1));
        path.push(tag);
        [text, sinceTag] = ['', 0];
      },
      ontext(piece: string): void {
        text += piece;
      },
      onclosetag(): void {
        const tag = path.pop() ?? '';
        visitor.close?.(tag, text, path.at(-1));
        [text, sinceTag] = ['', 0];
      },
    },
    { xmlMode: true },
  );
  return {
    write(piece: string): void {
      sinceTag += piece.length;
      parser.write(piece);
      if (sinceTag > LIMITS.line) throw new InputError(`${name} has a tag or text longer than ${inMib(LIMITS.line)}`);
    },
    end(): void {
      if (path.length > 0) throw new InputError(`${name} ends before its closing </${path[0]}>; it is incomplete`);
    },
  };
}
