import type { RunProblem } from './problems.ts';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonObject = { [key: string]: Json };

/** One request to make. Only `url` is needed. */
export interface UrlRecord {
  url: string;
  /** Records with one name go in order, over one exit, with one cookie jar. */
  session?: string;
  /** A route of the policy, or `direct`. */
  route?: string;
  /** A label that evidence and the report group by. */
  request_class?: string;
  /** Higher goes first. The default is 0. */
  priority?: number;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** Comes back in the result. */
  meta?: JsonObject;
}

export const REASONS = [
  'http_status',
  'attempts_exhausted',
  'deadline_exceeded',
  'circuit_open',
  'invalid_content',
  'too_large',
  'too_many_redirects',
  'bad_response',
  'tls',
  'dns',
  'proxy_refused',
  'blocked_address',
  'session_interrupted',
  'unsafe_to_retry',
  'worker_crashed',
  'robots',
  'cancelled',
  'duplicate',
  'not_stored',
] as const;
export type Reason = (typeof REASONS)[number];

export const RESULT_STATES = ['ok', 'failed', 'skipped', 'pending'] as const;
export type ResultState = (typeof RESULT_STATES)[number];

export const CHANGES = ['new', 'changed', 'same', 'moved'] as const;
export type Change = (typeof CHANGES)[number];

/** What became of one URL. */
export interface Result {
  run_id: string;
  idem_key: string;
  url: string;
  final_url: string | null;
  state: ResultState;
  reason: Reason | null;
  /** The last real cause, in words. */
  error: string | null;
  http_status: number | null;
  attempts: number;
  content_type: string | null;
  /** The page, where it is text. */
  body: string | null;
  /** The bytes, where they are not text or the text does not give them back. */
  body_base64?: string;
  data: JsonObject;
  /** False where `change` is `same`. */
  changed: boolean | null;
  /** How the page differs from its last good copy under `since`: by its `data` where both have some, else by its body. */
  change: Change | null;
  /** The `data` of that copy. Null where there is none. */
  was: JsonObject | null;
  fetched_at: string | null;
  meta: JsonObject;
  /** The least number of links from an input. */
  depth: number;
  /** The page with the last of those links. Null for an input. */
  found_on: string | null;
  /** Once the body is in the archive: its file within `archive.to`, and its compressed record's place there in bytes. */
  warc_file: string | null;
  warc_offset: number | null;
  warc_length: number | null;
}

export type Layer = 'origin' | 'network' | 'proxy';
export type DecisionName = 'stored' | 'backoff_same_policy' | 'rotate_route' | 'stop' | 'give_up' | 'stop_route';
export type RouteType = 'direct' | 'rotating' | 'sticky' | 'api' | 'browser';

/** One attempt at one URL. */
export interface Evidence {
  run_id: string;
  url: string;
  target_host: string;
  request_class: string;
  session_mode: 'rotating' | 'sticky';
  session_scope: string | null;
  session_id: string | null;
  attempt: number;
  layer: Layer | null;
  http_status: number | null;
  error: string | null;
  /** The hint as it was sent. */
  retry_after: string | null;
  duration_ms: number;
  bytes_received: number;
  decision: DecisionName;
  /** The wait that was drawn before the next attempt. */
  wait_ms: number | null;
  proxy_route_id: string | null;
  captured_at: string;
  /** The attempt's last request, which differs from `url` after a redirect. */
  request_url: string;
  response_headers?: Record<string, string>;
  body_excerpt?: string;
}

/** Which of a run's failed URLs are meant. A `reason` may also name skipped ones. */
export interface Filter {
  /** As in a policy's targets: it also covers www. and every port, and may be `*.domain`. */
  host?: string;
  reason?: Reason;
  layer?: Layer;
  url?: string;
  /** Text that the URL contains. */
  search?: string;
  /** Places in the run's input, from 1. */
  positions?: number[];
}

/** URLs of one host that did not succeed for one cause. */
export interface FailureGroup {
  target_host: string;
  state: 'failed' | 'skipped';
  reason: Reason;
  layer: Layer | null;
  http_status: number | null;
  urls: number;
  /** The group's most common error, and how many of its URLs have another. */
  error: string | null;
  other_errors: number;
}

export type RunState = 'running' | 'paused' | 'blocked' | 'done' | 'cancelled';
export type Cause =
  | 'breaker_open'
  | 'retry_after'
  | 'rate'
  | 'concurrency'
  | 'backoff'
  | 'robots'
  | 'sign_in'
  | 'resolver'
  | 'route'
  | 'paused';

/** Why the URLs of one host are not going faster. */
export interface Waiting {
  target_host: string;
  cause: Cause;
  urls: number;
  until: string | null;
  /** The cause in words, with the policy key or the command that changes it. */
  detail: string;
}

export interface ServiceOutage {
  /** `Redis`, `Postgres` or `the archive`. */
  service: string;
  /** What the service said, and the fix. */
  cause: string;
}

/** What can keep a crawl from following a link. */
export const BOUNDS = ['max_pages', 'max_depth', 'scope', 'pattern', 'nofollow', 'sign_out', 'trap'] as const;
export type Bound = (typeof BOUNDS)[number];

/** What a crawl has left out, and what it has checked. */
export interface CrawlStatus {
  /** How many links each bound turned away. A link may count more than once. */
  not_followed: Record<Bound, number>;
  /** The pages that failed where a `next` led to them. */
  broken_chains: number;
  /** How many of the skipped URLs redirect to a page that another URL has. */
  skipped_duplicates: number;
  /** The URLs that `checkLinks` asks only for their status. They are not in the run's `total`. */
  link_checks: { total: number; pending: number; failed: number };
}

/** How a run's `ok` pages got their data. */
export interface DataStatus {
  /** For each field of `data`: how many pages have the key, in how many it is not empty, and in how many a typed rule cannot read a value. */
  fields: Record<string, { pages: number; filled: number; unreadable: number }>;
}

/** Where a run stands. `total = ok + failed + skipped + pending`. */
export interface Status extends CrawlStatus, DataStatus {
  run_id: string;
  state: RunState;
  total: number;
  ok: number;
  failed: number;
  skipped: number;
  pending: number;
  undelivered: number;
  /** The rows of its inputs that gave no URL. They are not in `total`. */
  rejected_rows: number;
  /** The ways in which it is not what was asked for. */
  problems: RunProblem[];
  requests: number;
  bytes: number;
  cost: number;
  workers: number;
  created_at: string;
  last_progress_at: string | null;
  blocked_reason: string | null;
  /** Set while a running run cannot go on for a fault of one of our own services. It goes on by itself afterwards. */
  outage: ServiceOutage | null;
  waiting: Waiting[];
}

export const withoutWww = (host: string): string => (host.startsWith('www.') ? host.slice(4) : host);

/** The host of a normalised URL: its hostname, with the port if that is not the default. */
export const hostOf = (url: string): string => {
  const start = url.indexOf('//') + 2;
  return url.slice(start, url.indexOf('/', start));
};
