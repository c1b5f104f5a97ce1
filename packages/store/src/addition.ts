import { createHash } from 'node:crypto';
import { hostnameOf, type Rules, registrableDomain, withoutWww } from '@steadfetch/config';
import type { UrlRecord } from '@steadfetch/core';
import { domainConcurrencyOf, isRepeatable, limitsOf, windowSize } from '@steadfetch/policy';
import type { Reuse } from './reuse.ts';

/** `listedBy` is the input sitemap's origin, where that has listed a URL on another site or over plain HTTP. */
export type ListedRecord = UrlRecord & {
  listedBy?: string;
  /** A rule with `as: file` gave it. Like `listedBy`, this is no part of its key. */
  isFile?: true;
};

/** What a record asks for beyond its URL. */
export type RequestDetails = Pick<ListedRecord, 'method' | 'headers' | 'body' | 'route' | 'listedBy' | 'isFile'>;

/** How the ledger holds a run's URLs on one host. */
export interface LaneShape {
  gate: string;
  size: number;
  sticky: boolean;
  /** For a subdomain: its registrable domain, and how many jobs that domain's subdomains may have together. */
  domain?: string;
  domain_size?: number;
}

export function laneShape(rules: Rules, host: string): LaneShape {
  const { settings, gate } = rules.for(host);
  const shape = { gate, size: windowSize(limitsOf(settings), null), sticky: settings.mode === 'sticky' };
  const domain = registrableDomain(host);
  // The domain's own host has few jobs, so the gate alone counts it, and a list of distinct domains costs no more.
  if (domain === null || domain === withoutWww(hostnameOf(host))) return shape;
  return { ...shape, domain, domain_size: domainConcurrencyOf(settings) };
}

/** A URL as the ledger takes it. `request` and `meta` are JSON. */
export interface Addition extends LaneShape {
  url: string;
  host: string;
  /** What its key holds beside the run and the URL. */
  variant: string;
  priority: number;
  depth: number;
  request_class?: string;
  session?: string;
  request?: string;
  meta?: string;
  /** It is a step of a named session, and is neither a GET nor `idempotent` by the policy. */
  unsafe_step?: true;
  /** Its request must not be sent twice. */
  unsafe?: true;
  names_route?: true;
  /** A sitemap that was fetched lists it. */
  in_sitemap?: true;
  lastmod?: string;
  reuse?: Reuse;
}

export function additionOf(record: ListedRecord, host: string, rules: Rules): Addition {
  const { session, route, method, body, listedBy, isFile } = record;
  const url = rules.pageUrl(record.url, method);
  const pairs = Object.entries(record.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = pairs.length > 0 ? Object.fromEntries(pairs.sort()) : undefined;
  // This text is part of the URL's key, so the order of its fields must not change.
  const request =
    (method ?? headers ?? body ?? route) === undefined ? undefined : JSON.stringify({ method, headers, body, route });
  const idempotent = method !== undefined && rules.forPage(url).idempotent;
  const plain = request === undefined && session === undefined;
  return {
    url,
    host,
    variant: plain
      ? ''
      : ` ${createHash('sha256')
          .update(JSON.stringify([session, request]))
          .digest('base64url')}`,
    priority: record.priority ?? 0,
    depth: 0,
    request_class: record.request_class,
    session,
    request: listedBy || isFile ? JSON.stringify({ method, headers, body, route, listedBy, isFile }) : request,
    meta: record.meta && JSON.stringify(record.meta),
    unsafe_step: (session !== undefined && method !== undefined && !idempotent) || undefined,
    unsafe: !(idempotent || isRepeatable(method ?? 'GET', headers ?? {})) || undefined,
    names_route: route !== undefined || undefined,
    ...laneShape(rules, host),
  };
}
