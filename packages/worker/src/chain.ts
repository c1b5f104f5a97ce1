import { failure } from '@steadfetch/core';
import { isRepeatable, redirectOf } from '@steadfetch/policy';
import { refusedAddress } from '@steadfetch/transport';
import { Cookies } from './cookies.ts';
import { Halt } from './halt.ts';
import { headersFor } from './headers.ts';
import { pass } from './judge.ts';
import type { Step, StepRequest, Trip } from './trip.ts';

/** Where a chain of redirects has got to. */
export interface Hop {
  url: string;
  method: string;
  count: number;
  /** A request before this one is unsafe to repeat, so the chain must never begin again. */
  pastUnsafe?: boolean;
}

export interface Chain extends Pick<StepRequest, 'read' | 'maxBodyBytes' | 'patient'> {
  /** The record's URL, headers and body. */
  start: URL;
  headers?: Record<string, string>;
  body?: string;
  /** Changed as the chain goes, so that it can be taken up from there. */
  hop: Hop;
  cookies: Cookies;
  /** Cookies outlast the chain. */
  inSession?: boolean;
  /** robots.txt is obeyed, where the policy says so. */
  polite: boolean;
  /** The validators of an earlier page, for the hop that it came from. */
  validators?: { url: string; headers: Record<string, string> };
  /** In place of the policy's. */
  maxRedirects?: number;
  beforeUnsafe?: () => Promise<void>;
}

export function plainGet(
  url: string,
  rest: Pick<Chain, 'read' | 'polite' | 'maxBodyBytes' | 'maxRedirects' | 'patient'>,
): Chain {
  return { start: new URL(url), hop: { url, method: 'GET', count: 0 }, cookies: new Cookies(), ...rest };
}

/** Refuses a private address that is written in the URL. Names are guarded when they are resolved. */
export function guard(trip: Trip, url: URL): void {
  const error = refusedAddress(url, trip.run.rules.allowPrivate);
  if (!error) return;
  throw new Halt({
    type: 'abandon',
    host: url.host,
    prefix: '',
    ending: { reason: 'blocked_address', layer: 'network', error },
  });
}

async function requestOf(trip: Trip, chain: Chain, url: URL): Promise<StepRequest> {
  const { hop, start, validators } = chain;
  const crawlDelay = chain.polite ? await trip.runtime.robots.permit(trip, url) : null;
  const headers = headersFor(trip, url, start, chain.headers);
  const cookie = await chain.cookies.headerFor(url);
  if (cookie) headers.cookie = headers.cookie ? `${headers.cookie}; ${cookie}` : cookie;
  if (validators?.url === hop.url) Object.assign(headers, validators.headers);
  const body = hop.count === 0 || hop.method !== 'GET' ? chain.body : undefined;
  if (body === undefined && chain.body !== undefined) delete headers['content-type'];
  // A body that a 307 or 308 takes to another origin cannot be read without its type.
  const type = body === undefined ? undefined : headersFor(trip, start, start, chain.headers)['content-type'];
  if (type) headers['content-type'] = type;
  const repeatable = isRepeatable(hop.method, headers);
  return {
    url,
    method: hop.method,
    headers,
    body,
    repeatable,
    crawlDelay,
    read: chain.read,
    maxBodyBytes: chain.maxBodyBytes,
    patient: chain.patient,
    beforeSend: repeatable ? undefined : chain.beforeUnsafe,
  };
}

/** Follows redirects, each hop a step of its own, and returns the last with its permit still held. */
export async function follow(trip: Trip, chain: Chain, onHop?: () => void): Promise<Step> {
  const max_redirects = chain.maxRedirects ?? trip.run.rules.for(chain.start.host).settings.max_redirects;
  for (let url = chain.hop.count === 0 ? chain.start : new URL(chain.hop.url); ; ) {
    guard(trip, url);
    const step = await trip.step(await requestOf(trip, chain, url));
    const { outcome } = step;
    if (outcome.type === 'failure') return step;
    const { method, count, pastUnsafe } = chain.hop;
    const redirect = redirectOf(outcome, url, method);
    if (redirect || chain.inSession) await chain.cookies.take(url, outcome.headers);
    if (!redirect) return step;
    if (redirect.type === 'failure') return { ...step, outcome: redirect };
    if (count >= max_redirects) {
      return {
        ...step,
        outcome: failure('too_many_redirects', `more than max_redirects (${max_redirects}) redirects`, true),
      };
    }
    // A host that redirects to itself has not yet shown that it can serve a page.
    pass(trip, step, redirect.url.host !== url.host);
    // A probe that went back to the ledger between two hops would be followed by another, and so on.
    if (step.permit.probe) chain.patient = true;
    url = redirect.url;
    chain.hop = {
      url: url.href,
      method: redirect.method,
      count: count + 1,
      pastUnsafe: pastUnsafe || !step.request.repeatable,
    };
    onHop?.();
  }
}
