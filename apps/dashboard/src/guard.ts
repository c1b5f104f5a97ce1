import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { HttpError } from './failure.ts';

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

function equals(secret: string): (given: string) => boolean {
  const wanted = digest(secret);
  return (given) => timingSafeEqual(digest(given), wanted);
}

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

/** The cookie that signs a browser in. Cookies ignore ports, so its name tells two dashboards on one host apart. */
function cookieFor(token: string): string {
  const derived = digest(`cookie ${token}`).toString('hex');
  return `steadfetch_${derived.slice(0, 8)}=${derived.slice(8)}`;
}

/** Runs before every request, also one that matches no route. */
export function guard(token: string): (request: FastifyRequest, reply: FastifyReply) => Promise<unknown> {
  const cookie = cookieFor(token);
  const [isToken, isCookie] = [equals(token), equals(cookie)];
  return async (request, reply) => {
    reply.headers(HEADERS);
    if (request.routeOptions.url === '/healthz') return;
    const link = request.method === 'GET' ? URL.parse(`http://dashboard${request.url}`) : null;
    if (link && isToken(link.searchParams.get('token') ?? '')) {
      // The redirect takes the token out of the address bar. Two slashes at its start would name another host.
      link.searchParams.delete('token');
      reply.header('set-cookie', `${cookie}; Path=/; HttpOnly; SameSite=Lax`);
      return reply.redirect(link.pathname.replace(/^\/+/, '/') + link.search, 303);
    }
    if (!isToken(tokenOf(request)) && !request.headers.cookie?.split(/; */).some(isCookie)) {
      reply.header('www-authenticate', 'Basic realm="steadfetch", charset="UTF-8"');
      throw new HttpError(
        401,
        'open the link that the dashboard printed, or give its token (STEADFETCH_TOKEN) as a bearer token, or as the password with any name',
      );
    }
    // A browser sends a cookie or a remembered password on any site's behalf.
    if (isFromElsewhere(request)) throw new HttpError(403, "another site's pages may not call the dashboard");
    if (request.url.includes('%00')) throw new HttpError(400, 'the address holds a NUL character; leave it out');
  };
}
