import type { Auth } from './auth.ts';
import type { Identity } from './identity.ts';
import type { Requirements } from './problems.ts';
import type { ScrapingApi } from './scraping-api.ts';

export interface Expect {
  contains?: string | string[];
  not_contains?: string | string[];
  min_bytes?: number;
  content_type?: string | string[];
  selector?: string | string[];
  fields?: string[];
}

/** One object for each match of `each`, whose `fields` are read within that match. */
export interface EachRule {
  each: string;
  fields: Extract;
}

export const VALUE_TYPES = ['number', 'currency', 'date', 'boolean', 'file'] as const;

export type ValueType = (typeof VALUE_TYPES)[number];

/** What `from` finds, cut down to what `match` finds in it, and read as a type. */
export interface TypedRule {
  from: string | TypedRule | [string | TypedRule];
  as?: ValueType;
  match?: string;
  locale?: string;
}

/** A CSS selector with an optional `@attribute` or `::ending`, or a JSON pointer; in a list, every match is taken. */
export type ExtractRule = string | EachRule | TypedRule | [string | EachRule | TypedRule];

export type Extract = Record<string, ExtractRule>;

/** Where a page names the next one: in a link, by a number that counts up while pages have items, or in a cursor. */
export type Next = { selector: string } | (NextPlace & ({ json: string } | { until_empty?: string; step?: number }));

/** Where the cursor or the number goes, and what says that there are more pages. */
export interface NextPlace {
  /** A field of a URL-encoded body that has it, and else of the query. */
  param?: string;
  /** A pointer in a JSON body. */
  body?: string;
  while?: string;
}

export interface Timeouts {
  connect_seconds: number;
  read_seconds: number;
  total_seconds: number;
}

/** Files are named by absolute paths, and are read where the requests are made. */
export interface TlsSettings {
  ca_file: string | null;
  cert_file: string | null;
  key_file: string | null;
  verify: boolean;
  legacy: boolean;
}

export interface BreakerSettings {
  failures: number;
  cooldown_seconds: number;
  give_up_seconds: number;
}

/** What is done with a rendered page before it is taken. */
export interface BrowserSettings {
  click: string | string[];
  wait_for: string | null;
  more: string | null;
  scroll: boolean;
  max_steps: number | null;
  capture: string | string[];
  hook: string | null;
}

/** Everything that a policy says about one host. */
export interface Settings {
  shared_limits: boolean;
  route: string | null;
  mode: 'rotating' | 'sticky';
  session_scope: string | null;
  session_ttl_seconds: number;
  session_max_requests: number;
  on_session_interrupt: 'fail' | 'restart';
  max_concurrency: number;
  max_domain_concurrency: number;
  max_rate: number | null;
  paused: boolean;
  max_age_seconds: number;
  max_attempts: number;
  deadline_seconds: number;
  base_backoff_seconds: number;
  max_backoff_seconds: number;
  jitter: 'full' | 'decorrelated';
  idempotent: boolean;
  retry_statuses: number[];
  stop_statuses: number[];
  evidence_on: number[];
  rotate_on: (number | 'invalid_content')[];
  max_hint_seconds: number;
  breaker: BreakerSettings;
  on_give_up: 'fail' | 'block';
  timeouts: Timeouts;
  tls: TlsSettings;
  http2: 'auto' | boolean;
  max_redirects: number;
  max_body_bytes: number;
  charset: string;
  locale: string | null;
  robots: 'obey' | 'ignore';
  headers: Record<string, string>;
  query: Record<string, string>;
  auth: Auth | null;
  expect: Expect;
  extract: Extract;
  parser: string | null;
  store: 'body' | 'data' | 'status';
  links: string[] | null;
  next: Next | null;
  drop_params: string[];
  render: boolean | 'auto';
  browser: BrowserSettings;
}

export const BUILT_IN: Settings = {
  shared_limits: false,
  route: null,
  mode: 'rotating',
  session_scope: null,
  session_ttl_seconds: 600,
  session_max_requests: 200,
  on_session_interrupt: 'fail',
  max_concurrency: 4,
  max_domain_concurrency: 16,
  max_rate: null,
  paused: false,
  max_age_seconds: 0,
  max_attempts: 6,
  deadline_seconds: 120,
  base_backoff_seconds: 1,
  max_backoff_seconds: 60,
  jitter: 'full',
  idempotent: false,
  retry_statuses: [408, 425, 429, 500, 502, 503, 504, 520, 522, 523, 524, 530],
  stop_statuses: [401, 407, 451],
  evidence_on: [403, 407, 429, 451, 500, 502, 503, 504, 520, 522, 523, 524, 530],
  rotate_on: [530],
  max_hint_seconds: 3600,
  breaker: { failures: 5, cooldown_seconds: 30, give_up_seconds: 300 },
  on_give_up: 'fail',
  timeouts: { connect_seconds: 10, read_seconds: 20, total_seconds: 60 },
  tls: { ca_file: null, cert_file: null, key_file: null, verify: true, legacy: false },
  http2: 'auto',
  max_redirects: 10,
  max_body_bytes: 33_554_432,
  charset: 'utf-8',
  locale: null,
  robots: 'obey',
  headers: {},
  query: {},
  auth: null,
  expect: {},
  extract: {},
  parser: null,
  store: 'body',
  links: null,
  next: null,
  drop_params: ['utm_*', 'gclid', 'fbclid', 'msclkid', 'jsessionid', 'PHPSESSID'],
  render: false,
  browser: { click: [], wait_for: null, more: null, scroll: false, max_steps: null, capture: [], hook: null },
};

/** What `defaults` or one target sets. */
export interface Target extends Partial<Omit<Settings, 'breaker' | 'timeouts' | 'tls' | 'browser'>> {
  browser?: Partial<BrowserSettings>;
  breaker?: Partial<BreakerSettings>;
  timeouts?: Partial<Timeouts>;
  tls?: Partial<TlsSettings>;
}

/** A way out: proxies, a file of them, or a scraping API. */
export interface RouteDefinition {
  proxies?: string[];
  proxies_file?: string;
  ca_file?: string;
  gateway?: boolean;
  requests_per_connection?: number | null;
  api?: ScrapingApi;
  cost_per_gb?: number;
  cost_per_request?: number;
}

/** True allows every private address; a list allows those CIDR ranges. */
export type AllowPrivate = boolean | string[];

export interface Budget {
  requests?: number;
  bytes?: number;
  cost?: number;
  seconds?: number;
}

export interface Webhook {
  url: string;
  headers?: Record<string, string>;
}

/** A policy as it is written. Every key is optional. */
export interface Policy {
  allow_private?: AllowPrivate;
  identity?: Identity;
  /** In the fleet's policy: the only hooks that a policy from the HTTP API or the intake queue may name. */
  parsers?: string[];
  routes?: Record<string, RouteDefinition>;
  defaults?: Target;
  targets?: Record<string, Target>;
  budget?: Budget;
  require?: Requirements;
  deliver?: Webhook | { queue: string } | null;
  notify?: Webhook | null;
  /** Where bodies are kept, in place of Postgres: `s3://BUCKET/PREFIX` or a folder. */
  archive?: { to: string } | null;
}
