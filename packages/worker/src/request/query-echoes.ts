// Sites repeat a request's query in redirects, links and error pages. The policy's part of it is taken out of a reply
// as that arrives, so nothing that is read or stored later can hold a key.
import { isUtf8 } from 'node:buffer';
import { isSecretHeader } from '@steadfetch/config';
import { Page } from '@steadfetch/content';
import type { Answer, LargeBody, Reply } from '@steadfetch/core';

/** How a site may repeat one parameter, in Latin-1 text. */
export interface Echoed {
  /** Finds `name=value` in a URL, with the separators before and after it. */
  pair: RegExp;
  /** Its variables' values, wherever else they stand. */
  secrets: { value: string; pattern: RegExp; placeholder: string }[];
}

type Sent = Echoed & { isCredential: boolean };

/** A shorter value may be a page's own text, such as a date or a region, which must stay as it is. */
const SHORTEST_SECRET = { named: 8, unnamed: 14 };
/** No parameter is longer than this, however it is escaped. */
const LONGEST_ECHO = 16 << 10;
/** As it is written in a URL, in HTML and in JSON. */
const AMPERSAND = String.raw`&(?:amp;|#0*38;|#x26;)?|\\u0026`;
const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  ' ': '\\+',
  '/': '\\\\/',
};

/** A pattern for a text, in which any byte but a letter or a digit may be escaped as in a URL, HTML or JSON. */
const spellings = (text: string): string =>
  Buffer.from(text)
    .toString('latin1')
    .replace(/[^a-z\d]/gi, (byte) => {
      const code = byte.charCodeAt(0);
      const hex = code.toString(16).padStart(2, '0');
      const digits = hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
      const named = ENTITIES[byte] ? `${ENTITIES[byte]}|` : '';
      return `(?:${named}(?:%(?:25){0,2}|\\\\u00)${digits}|&#x${digits};|&#0*${code};|\\x${hex})`;
    });

export function echoesOf(name: string, value: string, variables: Record<string, string>): Echoed {
  const shortest = SHORTEST_SECRET[isSecretHeader(name) ? 'named' : 'unnamed'];
  const written = `${spellings(name)}(?:=|&#x3[dD];|&#61;|\\\\u003[dD])${spellings(value)}`;
  return {
    pair: new RegExp(`(\\?|${AMPERSAND})${written}(?![\\w%+/=~-]|[.,:]\\w)(${AMPERSAND})?`, 'g'),
    secrets: Object.entries(variables)
      .filter(([, secret]) => secret.length >= shortest)
      .map(([variable, secret]) => ({
        value: secret,
        pattern: new RegExp(spellings(secret), 'g'),
        placeholder: `[redacted:${variable}]`,
      })),
  };
}

function erased(text: string, query: Sent[]): string {
  let rest = text;
  for (const { pair } of query)
    rest = rest.replace(pair, (_, before: string, after: string | undefined, at: number, whole: string) => {
      // A link that is only a query keeps its "?", or it would stand for the page's own address.
      const isWholeLink = before === '?' && (at === 0 || `"'=`.includes(whole.charAt(at - 1)));
      return after || isWholeLink ? before : '';
    });
  for (const { pattern, placeholder } of query.flatMap(({ secrets }) => secrets))
    rest = rest.replace(pattern, placeholder);
  return rest;
}

/** Puts the secrets back where a site had them in a path, a cookie or another parameter, for a request that has them anyway. */
export const restored = (text: string, query: Echoed[]): string =>
  query
    .flatMap(({ secrets }) => secrets)
    .reduce(
      (rest, { value, placeholder }) =>
        rest
          .replaceAll(placeholder, encodeURIComponent(value))
          .replaceAll(encodeURIComponent(placeholder), encodeURIComponent(value)),
      text,
    );

/** Changing a byte would break a file such as a PDF. */
const isBinary = (answer: Answer, asked: URL): boolean =>
  new Page(asked.href, answer, 'utf-8').format === 'binary' && !isUtf8(answer.body);

/** `erased` for a stream. The text is cut only where that splits no echo, which the text on both sides shows. */
async function* erasedFrom(chunks: AsyncIterable<Buffer>, query: Sent[]): AsyncGenerator<Buffer> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk.toString('latin1');
    const isSafe = (at: number): boolean => {
      const [before, after] = [text.slice(at - LONGEST_ECHO, at), text.slice(at, at + LONGEST_ECHO)];
      return erased(before, query) + erased(after, query) === erased(before + after, query);
    };
    let cut = text.length - LONGEST_ECHO;
    while (cut >= LONGEST_ECHO && !isSafe(cut)) cut--;
    if (cut < LONGEST_ECHO) continue;
    yield Buffer.from(erased(text.slice(0, cut), query), 'latin1');
    text = text.slice(cut);
  }
  yield Buffer.from(erased(text, query), 'latin1');
}

/** A large body without what it repeats of the query's credentials. Undefined where it stays as it is. */
export function largeWithoutEchoes(
  answer: Answer,
  large: LargeBody,
  asked: URL,
  query: Sent[],
): AsyncIterable<Buffer> | undefined {
  const credentials = query.filter(({ isCredential }) => isCredential);
  // The start may end within a character.
  const body = large.start.subarray(0, large.start.findLastIndex((byte) => byte < 0x80) + 1 || undefined);
  if (credentials.length === 0 || isBinary({ ...answer, body }, asked)) return undefined;
  return erasedFrom(large.chunks(), credentials);
}

function cleaned(answer: Answer, asked: URL, query: Sent[]): Answer {
  const credentials = query.filter(({ isCredential }) => isCredential);
  // A value that is no credential is taken only from an address on this host, where it will be added again.
  const fromAddress = (url: string): string =>
    erased(url, URL.parse(url, asked.href)?.host === asked.host ? query : credentials);
  const headers = { ...answer.headers };
  for (const [name, value = ''] of Object.entries(headers)) {
    const clean = (line: string): string => (name === 'location' ? fromAddress(line) : erased(line, credentials));
    headers[name] = Array.isArray(value) ? value.map(clean) : clean(value);
  }
  const clean = { ...answer, headers, ...(answer.url && { url: fromAddress(answer.url) }) };
  if (credentials.length === 0 || isBinary(answer, asked)) return clean;
  const text = answer.body.toString('latin1');
  const rest = erased(text, credentials);
  if (rest === text) return clean;
  delete headers['content-length'];
  return { ...clean, body: Buffer.from(rest, 'latin1') };
}

/** The reply to a request for `asked`, without what it repeats of the `query` that was added to that. */
export function withoutEchoes(reply: Reply, asked: URL, query: Sent[]): Reply {
  if (query.length === 0) return reply;
  if (reply.type === 'answer') return cleaned(reply, asked, query);
  return {
    ...reply,
    message: erased(reply.message, query),
    ...(reply.reply && { reply: cleaned(reply.reply, asked, query) }),
  };
}
