import { header, VERSION } from '@steadfetch/core';
import type { Exchange, Request } from '../request.ts';

const MAX_BYTES = 64 * 1024;
const MAX_REDIRECTS = 3;

/**
 * Fetches a certificate that a server named as its issuer. It goes over the exit of the request that needs it, under the
 * same address guard, with none of that request's headers. Gives the body, or the reason why there is none.
 */
export async function downloadIssuer(
  first: URL,
  { exit, sessionId, timeouts, allowPrivate }: Request,
  send: (request: Request) => Promise<Exchange>,
): Promise<Buffer | string> {
  let url = first;
  for (let redirects = 0; ; redirects++) {
    const { outcome } = await send({
      ...{ url, exit, sessionId, timeouts, allowPrivate },
      method: 'GET',
      headers: { 'user-agent': `steadfetch/${VERSION}` },
      repeatable: true,
      read: 'whole',
      maxBodyBytes: MAX_BYTES,
    });
    if (outcome.type === 'failure') return outcome.kind === 'too_large' ? 'it is larger than 64 KiB' : outcome.message;
    if (outcome.status === 200) return outcome.body;
    const location = header(outcome.headers, 'location');
    const next = location ? URL.parse(location, url.href) : null;
    // An https address could lack an issuer in its turn, and wait for this very download.
    if (next?.protocol !== 'http:' || redirects === MAX_REDIRECTS) return `HTTP ${outcome.status}`;
    url = next;
  }
}
