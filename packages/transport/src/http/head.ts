/** A response's head in a form that undici's strict parser takes. */
export interface Head {
  text: string;
  status: number;
  chunked: boolean;
}

const STRICT = /^HTTP\/1\.[01] \d{3}(?: [\t -~\x80-\xff]*)?\r\n(?:[\w!#$%&'*+.^`|~-]+:[\t -~\x80-\xff]*\r\n)*\r\n$/;
const FRAMING = /\n(?:content-length|transfer-encoding):.*/gi;
const STRICT_FRAMING = /^\n(?:content-length: ?\d{1,15}|transfer-encoding: ?(chunked))$/i;
const STATUS_LINE = /^HTTP\/(\d(?:\.\d)?)[ \t]+(\d{3})(?!\d)/i;
const FIELD = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s;

const itemsOf = (value: string): string[] => value.toLowerCase().match(/[^\s,]+/g) ?? [];

/** Chunks overrule a length (RFC 9112, 6.3). Two different lengths are both kept, so that the parser refuses them. */
function framingLines(lengths: string[], codings: string[]): string[] {
  if (codings.includes('chunked')) return ['transfer-encoding: chunked'];
  const numbers = lengths.filter((length) => /^\+?\d+$/.test(length)).map(BigInt);
  return [...new Set(numbers)].map((length) => `content-length: ${length}`);
}

/** Reads a head as browsers do: it joins folded lines, trims names, and drops lines that are not header fields. */
function rewritten(text: string): Head | null {
  const [first = '', ...lines] = text.split(/\r*\n/);
  const [, version, status] = STATUS_LINE.exec(first) ?? [];
  if (!status) return null;
  const unfolded = lines.join('\n').replace(/\n[ \t]+/g, ' ');
  const [kept, lengths, codings]: [string[], string[], string[]] = [[], [], []];
  for (const line of unfolded.split('\n')) {
    const [, name, raw = ''] = FIELD.exec(line.trimStart()) ?? [];
    const value = raw.replace(/[^\t -~\x80-\xff]/g, ' ');
    if (name?.toLowerCase() === 'content-length') lengths.push(...itemsOf(value).slice(0, 100));
    else if (name?.toLowerCase() === 'transfer-encoding') codings.push(...itemsOf(value).slice(0, 100));
    else if (name) kept.push(`${name}:${value}`);
  }
  // A compression that is declared as a transfer coding is undone with those of the content.
  const compressions = codings.filter((coding) => /gzip|deflate/.test(coding));
  const all = [
    `HTTP/${version === '1.0' ? '1.0' : '1.1'} ${status} `,
    ...kept,
    ...compressions.map((coding) => `content-encoding: ${coding}`),
    ...framingLines(lengths, codings),
  ];
  return { text: `${all.join('\r\n')}\r\n\r\n`, status: Number(status), chunked: codings.includes('chunked') };
}

/** `text` is Latin-1, and ends with the empty line. A head that is in order keeps its text. Null if it is not HTTP. */
export function normaliseHead(text: string): Head | null {
  if (!STRICT.test(text)) return rewritten(text);
  const [line, second] = text.match(FRAMING) ?? [];
  const framing = line === undefined ? [] : STRICT_FRAMING.exec(line);
  if (!framing || second) return rewritten(text);
  return { text, status: Number(text.slice(9, 12)), chunked: framing[1] !== undefined };
}
