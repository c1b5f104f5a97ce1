import { type Fault, type Hop, isRepeatable, type NotSent, type Success } from '@steadfetch/policy';
import { refusedAddress } from '@steadfetch/transport';
import type { Caller, RequestContext } from './context.ts';
import { Cookies } from './cookies.ts';
import type { Request, Sent } from './exchange.ts';
import { headersFor } from './headers.ts';
import { queryFor } from './query.ts';
import { send } from './send.ts';

/** The outcome of asking for a URL, with its last exchange if there was one. */
export type RequestOutcome = Sent<Success | Fault> | NotSent;

/** Says whether robots.txt allows a URL. If it does, gives the host's Crawl-delay in seconds, or null. */
export type RobotsCheck = (caller: Caller, url: URL, userAgent: string) => Promise<NotSent | number | null>;

export type Sender = (context: RequestContext, chain: Chain, request: Request) => ReturnType<typeof send>;

/** A request and the redirects that it leads to. */
export interface Chain extends Pick<Request, 'purpose' | 'read' | 'maxBodyBytes' | 'waitsInPlace'> {
  /** The record's URL, headers and body. */
  start: URL;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** These two change as the chain goes, so that a later job can take it up where it had to wait. */
  hop: Hop;
  cookies: Cookies;
  /** Left out for robots.txt itself, and for a sign-in. */
  checkRobots?: RobotsCheck;
  /** Sends each request in place of `send`, so as to add the credentials of `auth`. */
  send?: Sender;
  /** For a sign-in, the origin that needs it. The policy's headers go where a redirect from there would take them. */
  onBehalfOf?: URL;
  /** The validators of an earlier run's page, for the URL that it came from. */
  validators?: { url: string; headers: Record<string, string> };
  /** In place of the policy's `max_redirects`. */
  maxRedirects?: number;
  /** Called with the target of each redirect, before that is asked for. It may end the chain. */
  beforeRedirect?: (url: URL) => Promise<NotSent | null>;
  /** Called just before a request that is unsafe to repeat. */
  beforeUnsafe?: Request['beforeSend'];
  /** Such a request may have been acted on, and has not been answered with a redirect. */
  sending?: boolean;
  /** When a request was sent whose credentials the site refused. If it refuses later ones too, that is final. */
  refusedAt?: number;
  /** The site sent its login form in the page's place, and signing in again has not helped or cannot. */
  showsLoginForm?: boolean;
  /** What a sign-in gave for it, to be kept out of evidence. */
  secrets?: string[];
}

/** The chain of a GET that has no record behind it. */
export const plainGet = (url: string, rest: Omit<Chain, 'start' | 'hop' | 'cookies'>): Chain => ({
  start: new URL(url),
  hop: { url, method: 'GET', count: 0 },
  cookies: new Cookies(),
  ...rest,
});

/** Sends a chain's requests, each under a permit of its own, until one is not answered with a redirect. */
export async function followRedirects(context: RequestContext, chain: Chain): Promise<RequestOutcome> {
  for (let url = chain.hop.count === 0 ? chain.start : new URL(chain.hop.url); ; ) {
    const request = await requestOf(context, chain, url);
    if ('type' in request) return request;
    const outcome = await (chain.send ? chain.send(context, chain, request) : send(context, request));
    if (!('exchange' in outcome)) {
      // It may have been prevented at the last moment, as when the resolver is down.
      chain.sending = false;
      return outcome;
    }
    const { reply, permit } = outcome.exchange;
    // A scraping API follows redirects itself, and says where they ended.
    if (reply.type === 'answer' && reply.url) {
      url = new URL(reply.url);
      chain.hop = { ...chain.hop, url: reply.url };
    }
    if (reply.type === 'answer' && (outcome.type === 'redirect' || context.session))
      await chain.cookies.take(url, reply.headers);
    if (outcome.type !== 'redirect') return outcome;

    // Only a page's chain can be taken up later from the ledger. A probe's must not be, or another probe would follow it.
    if (permit.probe || chain.purpose === 'robots' || chain.purpose === 'resource') chain.waitsInPlace = true;
    const { count, pastUnsafe, becameGet } = chain.hop;
    url = outcome.url;
    chain.sending = false;
    chain.hop = {
      url: url.href,
      method: outcome.method,
      count: count + 1,
      pastUnsafe: pastUnsafe || !request.repeatable,
      becameGet: becameGet || outcome.method !== request.method || undefined,
    };
    const ended = await chain.beforeRedirect?.(url);
    if (ended) return ended;
  }
}

/** Refuses a private address that is written in the URL. The transport guards names, once it has resolved them. */
export function guardAddress({ run }: Caller, url: URL): NotSent | null {
  const error = refusedAddress(url, run.rules.allowPrivate);
  if (!error) return null;
  return {
    type: 'fail_host',
    host: url.host,
    prefix: '',
    ending: { reason: 'blocked_address', layer: 'network', error },
  };
}

async function requestOf({ caller }: RequestContext, chain: Chain, url: URL): Promise<Request | NotSent> {
  const { hop, start, onBehalfOf, validators } = chain;
  const blocked = guardAddress(caller, url);
  if (blocked) return blocked;
  // A sign-in's own headers are meant for the address that the policy names, whichever input needs the sign-in.
  const headers = onBehalfOf
    ? { ...headersFor(caller, url, onBehalfOf), ...(url.origin === start.origin && chain.headers) }
    : headersFor(caller, url, start, chain.headers);
  const crawlDelay = (await chain.checkRobots?.(caller, url, headers['user-agent'] ?? '')) ?? null;
  if (crawlDelay !== null && typeof crawlDelay !== 'number') return crawlDelay;

  await chain.cookies.addTo(headers, url);
  const conditional = validators?.url === hop.url;
  if (conditional) Object.assign(headers, validators.headers);
  const body = hop.count === 0 || hop.method !== 'GET' ? chain.body : undefined;
  if (body === undefined && chain.body !== undefined) delete headers['content-type'];
  // A body that a 307 or 308 takes to another origin cannot be read without its type.
  const type = body === undefined ? undefined : headersFor(caller, start, start, chain.headers)['content-type'];
  if (type) headers['content-type'] = type;
  const repeatable = isRepeatable(hop.method, headers);
  const maxRedirects = chain.maxRedirects ?? caller.run.rules.for(start.host).settings.max_redirects;
  return {
    url,
    method: hop.method,
    headers,
    query: queryFor(caller, url, onBehalfOf ?? start),
    body,
    repeatable,
    conditional,
    crawlDelay,
    purpose: chain.purpose,
    read: chain.read,
    maxBodyBytes: chain.maxBodyBytes,
    waitsInPlace: chain.waitsInPlace,
    reachedMaxRedirects: hop.count >= maxRedirects ? maxRedirects : undefined,
    beforeSend: repeatable ? undefined : chain.beforeUnsafe,
  };
}
