/** `unknown` is text of no declared type, which may be HTML. */
export type Format = 'html' | 'xhtml' | 'xml' | 'unknown' | 'text' | 'binary';

const TEXT =
  /^text\/|[/+.-](json|jsonl|ndjson|json-seq|yaml|toml|csv|javascript|ecmascript|graphql|sql|sh|x-www-form-urlencoded)$/;
const UNDECLARED = /^(unknown\/unknown|application\/unknown|\*\/\*|[^/]*)$/;
const CHARSET = /;\s*charset\s*=\s*["']?([^\s"';,]+)/i;

/** How much of a body the MIME Sniffing standard reads. */
const SNIFFED_BYTES = 1445;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are that standard's "binary data bytes"
const BINARY = /^%PDF-|^(?!\xff\xfe|\xfe\xff).*?[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]/s;

export const charsetOf = (contentType: string | null): string | undefined => CHARSET.exec(contentType ?? '')?.[1];

export function formatOf(contentType: string | null, body: Buffer): Format {
  const essence =
    /^[^;,]*/
      .exec(contentType ?? '')?.[0]
      .trim()
      .toLowerCase() ?? '';
  if (essence === 'text/html') return 'html';
  if (essence === 'application/xhtml+xml') return 'xhtml';
  if (/[/+]xml$/.test(essence)) return 'xml';
  if (TEXT.test(essence)) return 'text';
  if (!UNDECLARED.test(essence)) return 'binary';
  const start = body.toString('latin1', 0, SNIFFED_BYTES);
  return BINARY.test(start) ? 'binary' : 'unknown';
}
