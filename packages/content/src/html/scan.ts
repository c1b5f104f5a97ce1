import type { Handler } from 'htmlparser2';
import { htmlparser2 } from '../libraries.ts';
import type { Format } from './media.ts';

/** Chromium's limit too. Past it, a parser's time grows with the square of the depth. */
export const MAX_DEPTH = 512;

/** Streams markup to a handler. An element that would lie too deep becomes the sibling of the deepest. */
export function scan(text: string, format: Format, handler: Partial<Handler>): void {
  let depth = 0;
  let deepest: [number, number] = [0, 0];
  const counting: Partial<Handler> = {
    ...handler,
    onopentagname: () => depth++,
    onclosetag: (name, implied) => {
      depth--;
      handler.onclosetag?.(name, implied);
    },
  };
  const xml = format === 'xml' || format === 'xhtml';
  const options = { xmlMode: format === 'xml', recognizeSelfClosing: xml, recognizeCDATA: xml };
  const parser = new (htmlparser2().Parser)(counting, options);
  const open = parser.onopentagname.bind(parser);
  parser.onopentagname = (start, end) => {
    if (depth >= MAX_DEPTH) parser.onclosetag(...deepest);
    open(start, end);
    if (depth >= MAX_DEPTH) deepest = [start, end];
  };
  parser.end(text);
}
