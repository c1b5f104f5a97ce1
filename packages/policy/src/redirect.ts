import { type Answer, type Failure, failure, header } from '@steadfetch/core';

export interface Redirect {
  type: 'redirect';
  url: URL;
  method: string;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Header values arrive as Latin-1, so raw UTF-8 in a path is escaped byte by byte, as browsers do. */
const escapeBytes = (text: string): string =>
  text.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/** Where an answer sends a request next, by the Fetch standard; null where it is no redirect. */
export function redirectOf(answer: Answer, from: URL, method: string): Redirect | Failure | null {
  const { status } = answer;
  const location = REDIRECTS.has(status) ? header(answer.headers, 'location') : undefined;
  if (!location) return null;
  const url = URL.parse(escapeBytes(location), from.href);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    const shown = location
      .replace(/\/\/[^/]*@/, '//')
      .replace(/[?#].*/, '')
      .slice(0, 200);
    return failure('bad_response', `HTTP ${status} to "${shown}", which is not a web address`, true);
  }
  url.hash = url.username = url.password = '';
  const becomesGet = status === 303 ? method !== 'HEAD' : status <= 302 && method === 'POST';
  return { type: 'redirect', url, method: becomesGet ? 'GET' : method };
}
