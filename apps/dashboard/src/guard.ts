import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from './failure.ts';
import { isLoopback } from './listen.ts';

export const CONTENT_POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'self'; frame-ancestors 'none'";

const HEADERS = {
  'content-security-policy': CONTENT_POLICY,
  'x-content-type-options': 'nosniff',
  'cross-origin-resource-policy': 'same-origin',
  // Under no-referrer a form would be sent with `Origin: null`.
  'referrer-policy': 'same-origin',
  'cache-control': 'no-store',
};

/** Digests are of one length, so comparing them gives away not even the token's. */
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function tokenOf({ headers }: FastifyRequest): string {
  const [, scheme = '', value = ''] = /^(\w+) +(.*)$/.exec(headers.authorization ?? '') ?? [];
  if (scheme.toLowerCase() === 'bearer') return value;
  const pair = scheme.toLowerCase() === 'basic' ? Buffer.from(value, 'base64').toString() : '';
  return pair.slice(pair.indexOf(':') + 1);
}

/** A link from another site may be followed; nothing else may come from one. */
function isFromElsewhere({ method, headers }: FastifyRequest): boolean {
  const site = headers['sec-fetch-site'];
  // The browser's own word also holds behind a proxy that rewrites Host.
  if (site === 'same-origin') return false;
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== headers.host) return true;
  return site !== undefined && site !== 'none' && !(method === 'GET' && headers['sec-fetch-mode'] === 'navigate');
}

/** Runs before every request, also one that matches no route. */
export function guard(token: string | undefined): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  const wanted = token ? digest(token) : null;
  return async (request, reply) => {
    reply.headers(HEADERS);
    if (request.routeOptions.url === '/healthz') return;
    // Another site's name can be pointed at 127.0.0.1, and its pages would then count as ours.
    if (!wanted && !isLoopback(request.hostname.toLowerCase()))
      throw new Refusal(403, 'with no STEADFETCH_TOKEN the dashboard answers only to localhost and loopback addresses');
    if (wanted && !timingSafeEqual(digest(tokenOf(request)), wanted)) {
      reply.header('www-authenticate', 'Basic realm="steadfetch", charset="UTF-8"');
      throw new Refusal(401, 'give STEADFETCH_TOKEN as a bearer token, or in a browser as the password with any name');
    }
    // A browser sends a remembered password on any site's behalf, so this holds with a token too.
    if (isFromElsewhere(request)) throw new Refusal(403, "another site's pages may not call the dashboard");
    if (request.url.includes('%00')) throw new Refusal(400, 'the address holds a NUL character; leave it out');
  };
}
