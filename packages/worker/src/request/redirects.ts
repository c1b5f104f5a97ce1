import { type Fault, isRepeatable, type NotSent, type Success } from '@steadfetch/policy';
import { refusedAddress } from '@steadfetch/transport';
import type { Attempt } from './attempt.ts';
import { downloadOf, goesOn } from './download.ts';
import { headersFor } from './headers.ts';
import { queryFor } from './query.ts';
import type { OutgoingRequest, Sent } from './round-trip.ts';
import { send } from './send.ts';

/** The outcome of asking for a URL, with its last round trip if there was one. */
export type RequestOutcome = Sent<Success | Fault> | NotSent;

/** Sends an attempt's requests, each under a permit of its own, until one is not answered with a redirect. */
export async function followRedirects(attempt: Attempt): Promise<RequestOutcome> {
  let cutOff: Sent<Fault> | undefined;
  for (let url = attempt.hop.count === 0 ? attempt.start : new URL(attempt.hop.url); ; ) {
    const request = await requestOf(attempt, url);
    if ('type' in request) return request;
    const outcome = await (attempt.send ?? send)(attempt, request);
    if (!('roundTrip' in outcome)) {
      // It may have been prevented at the last moment, as when the resolver is down.
      attempt.sending = false;
      return outcome;
    }
    if (outcome.type === 'fault' && (await goesOn(attempt, outcome))) {
      cutOff = outcome;
      continue;
    }
    // A redirect's target may have expired during a long download, and a retry asks for a new one.
    if (cutOff && attempt.hop.count > 0 && outcome.type === 'fault' && outcome.answer && outcome.remedy.type === 'stop')
      return cutOff;
    const { reply, permit } = outcome.roundTrip;
    // A scraping API follows redirects itself, and says where they ended.
    if (reply.type === 'answer' && reply.url) {
      url = new URL(reply.url);
      attempt.hop = { ...attempt.hop, url: reply.url };
    }
    if (reply.type === 'answer' && (outcome.type === 'redirect' || attempt.session))
      await attempt.cookies.take(url, reply.headers);
    if (outcome.type !== 'redirect') return outcome;

    // Only a page's attempt can be taken up later from the ledger. A probe's must not be, or another probe would follow it.
    if (permit.probe || attempt.purpose === 'robots' || attempt.purpose === 'resource') attempt.waitsInPlace = true;
    const { count, pastUnsafe, becameGet } = attempt.hop;
    url = outcome.url;
    attempt.sending = false;
    attempt.hop = {
      url: url.href,
      method: outcome.method,
      count: count + 1,
      pastUnsafe: pastUnsafe || !request.repeatable,
      becameGet: becameGet || outcome.method !== request.method || undefined,
    };
    const ended = await attempt.beforeRedirect?.(url);
    if (ended) return ended;
  }
}

/** Refuses a private address that is written in the URL. The transport guards names, once it has resolved them. */
export function guardAddress({ run }: Attempt, url: URL): NotSent | null {
  const error = refusedAddress(url, run.rules.allowPrivate);
  if (!error) return null;
  return {
    type: 'fail_host',
    host: url.host,
    prefix: '',
    ending: { reason: 'blocked_address', layer: 'network', error },
  };
}

async function requestOf(attempt: Attempt, url: URL): Promise<OutgoingRequest | NotSent> {
  const { hop, start, onBehalfOf, validators } = attempt;
  const blocked = guardAddress(attempt, url);
  if (blocked) return blocked;
  // A sign-in's own headers are meant for the address that the policy names, whichever input needs the sign-in.
  const headers = onBehalfOf
    ? { ...headersFor(attempt, url, onBehalfOf), ...(url.origin === start.origin && attempt.headers) }
    : headersFor(attempt, url, start, attempt.headers);
  const crawlDelay = (await attempt.checkRobots?.(attempt, url, headers['user-agent'] ?? '')) ?? null;
  if (crawlDelay !== null && typeof crawlDelay !== 'number') return crawlDelay;

  await attempt.cookies.addTo(headers, url);
  const conditional = validators?.url === hop.url;
  if (conditional) Object.assign(headers, validators.headers);
  const body = hop.count === 0 || hop.method !== 'GET' ? attempt.body : undefined;
  if (body === undefined && attempt.body !== undefined) delete headers['content-type'];
  // A body that a 307 or 308 takes to another origin cannot be read without its type.
  const type = body === undefined ? undefined : headersFor(attempt, start, start, attempt.headers)['content-type'];
  if (type) headers['content-type'] = type;
  const repeatable = isRepeatable(hop.method, headers) || attempt.run.rules.forPage(url.href).idempotent;
  const maxRedirects = attempt.maxRedirects ?? attempt.run.rules.for(start.host).settings.max_redirects;
  return {
    url,
    method: hop.method,
    headers,
    query: queryFor(attempt, url, onBehalfOf ?? start),
    body,
    repeatable,
    conditional,
    crawlDelay,
    purpose: attempt.purpose,
    read: attempt.read,
    download: downloadOf(attempt),
    maxBodyBytes: attempt.maxBodyBytes,
    waitsInPlace: attempt.waitsInPlace,
    reachedMaxRedirects: hop.count >= maxRedirects ? maxRedirects : undefined,
    beforeSend: repeatable ? undefined : attempt.beforeUnsafe,
  };
}
