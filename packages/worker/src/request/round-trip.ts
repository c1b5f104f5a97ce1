import type { Reply } from '@steadfetch/core';
import type { Permit } from '@steadfetch/gate';
import type { ExitUsed, Fault, Given, NotSent, Redirect, Success } from '@steadfetch/policy';
import type { Request, Route } from '@steadfetch/transport';
import type { Echoed } from './query-echoes.ts';

/** What a request is for. That decides which breakers hear of its outcome. */
export type Purpose =
  /** One of the run's pages, which counts for the host's breaker and for the run's own. */
  | 'page'
  /** The same, but `expect` or a hook may yet reject a 2xx, so the run's breaker hears of it later, by `reportCheck`. */
  | 'page_to_check'
  /** It counts against the host only while it is unavailable, since a 403 for robots.txt says nothing of the pages. */
  | 'robots'
  /** A sitemap, or a script of a rendered page, which counts for the host's breaker alone. */
  | 'resource'
  /** A delivery. A receiver that asks us to slow down is obeyed, but each failure is retried by its own backoff. */
  | 'webhook';

export interface QueryParameter extends Given, Echoed {
  name: string;
  value: string;
}

export interface OutgoingRequest
  extends Pick<Request, 'method' | 'headers' | 'body' | 'repeatable' | 'read' | 'download'> {
  url: URL;
  /** The Crawl-delay of the host's robots.txt, in seconds. */
  crawlDelay: number | null;
  /** The request cannot be taken up later from the ledger, so even a long wait is spent in the worker. */
  waitsInPlace?: boolean;
  signal?: AbortSignal;
  purpose: Purpose;
  /** The policy's parameters, which `url` is without. */
  query?: QueryParameter[];
  /** It carries validators, so a 304 is a success. */
  conditional?: boolean;
  /** Set where a sign-in gave its credentials. A 401 counts for the run's breaker only if they are `fresh`. */
  signIn?: 'renewable' | 'fresh';
  /** In place of the policy's `max_body_bytes`. */
  maxBodyBytes?: number;
  /** The limit on redirects, where it has been reached, so that one more is a fault. */
  reachedMaxRedirects?: number;
  /** Called just before the request is sent, which it may still prevent. */
  beforeSend?: () => Promise<NotSent | null>;
}

/** A request that was sent, with its reply and the route that it took. */
export interface RoundTrip {
  request: OutgoingRequest;
  reply: Reply;
  /** It has been given back. It still tells the host's limits and settings. */
  permit: Permit;
  route: Route;
  exit: ExitUsed | null;
  durationMs: number;
  /** How long the host is paused for, if the reply was a refusal. */
  pausedMs: number;
}

export type Sent<Kind> = Kind & { roundTrip: RoundTrip };

/** The outcome of one request, whose redirect has not been followed. */
export type SendOutcome = Sent<Success | Fault | Redirect> | NotSent;
