import { createHash } from 'node:crypto';
import { Rules } from './document/index.ts';
import type { UrlRecord } from './records.ts';
import type { Policy, Settings } from './settings.ts';
import { limitsOf, windowSize } from './window.ts';

/** One URL's job. It holds no header, body or cookie. */
export interface UrlJob {
  url: string;
  /** The ledger's claim, which is also the job's id. */
  ticket: number;
  run: number;
  seq: number;
  /** The version of the controls under which it was claimed. */
  version: number;
  /** The host that it waited for, and since when that host has had this run's URLs to take. */
  host: string;
  since: number;
  /** When an operator's pause of that host last ended. */
  released?: number;
  /** The ledger knows more about it than its URL. */
  detailed?: true;
  urgent?: true;
  /** It may be an open breaker's probe, and asks for `witness` in its own stead if there is one. */
  probe?: true;
  witness?: string;
  /** Other runs that are active on its host. */
  rivals?: number[];
}

/** A result (`seq`) on its way to `deliver`, or an `event` on its way to `notify`. */
export interface DeliveryJob {
  ticket: number;
  run: number;
  run_id: string;
  seq: number | null;
  event: string | null;
}

/** What the ledger has just handed out, and when it will have more. */
export interface Work {
  queue: string;
  jobs: UrlJob[];
  deliveries: DeliveryJob[];
  wakeMs: number | null;
}

export const FLEET_QUEUE = 'steadfetch-fetch';

/** A run's settings other than its policy. */
export interface RunOptions {
  follow?: 'links' | 'next';
  maxDepth?: number;
  maxPages?: number;
  since?: string;
  /** `--allow-private`, which outlasts a change of policy. */
  allowPrivate?: boolean;
  /** Which of `PROXY_URL` and `STICKY_PROXY_URL` were set when URLs were added. */
  proxy?: boolean;
  stickyProxy?: boolean;
  /** Some of its records name a route of their own, so one host's URLs may take several. */
  mixedRoutes?: boolean;
}

export const rulesOf = (fleet: Policy, run: { policy: Policy; options: RunOptions }): Rules =>
  new Rules(fleet, run.options.allowPrivate ? { ...run.policy, allow_private: true } : run.policy);

/** The name of a request's route: the record's, else the policy's, else a variable's that was set, else `direct`. */
export function routeNameOf(
  own: string | undefined,
  settings: Settings,
  inSession: boolean,
  options: RunOptions,
): string {
  const fallback = inSession && options.stickyProxy ? 'STICKY_PROXY_URL' : options.proxy ? 'PROXY_URL' : 'direct';
  return own ?? settings.route ?? fallback;
}

/** Says whether an operator's pause of these hosts covers a host. They match as a policy's targets do. */
export function pausedBy(patterns: string[]): (host: string) => boolean {
  const rules = new Rules({ targets: Object.fromEntries(patterns.map((pattern) => [pattern, { paused: true }])) }, {});
  return (host) => rules.for(host).settings.paused;
}

/** What a record asks for beyond its URL. */
export type RequestDetails = Pick<UrlRecord, 'method' | 'headers' | 'body' | 'route'>;

/** How the ledger holds a run's URLs on one host. */
export interface LaneShape {
  gate: string;
  size: number;
  sticky: boolean;
}

export function laneShape(rules: Rules, host: string): LaneShape {
  const { settings, gate } = rules.for(host);
  return { gate, size: windowSize(limitsOf(settings), null), sticky: settings.mode === 'sticky' };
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
}

export function additionOf(record: UrlRecord, host: string, rules: Rules): Addition {
  const { url, session, route, method, body } = record;
  const pairs = Object.entries(record.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = pairs.length > 0 ? Object.fromEntries(pairs.sort()) : undefined;
  // `method` stands first: the ledger tells by that whether a request is a GET.
  const request =
    (method ?? headers ?? body ?? route) === undefined ? undefined : JSON.stringify({ method, headers, body, route });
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
    request,
    meta: record.meta && JSON.stringify(record.meta),
    ...laneShape(rules, host),
  };
}

/** The key that the ledger gives a URL. */
export const keyOf = (run: string, { url, variant }: Pick<Addition, 'url' | 'variant'>): string =>
  createHash('sha256').update(`${run}:${url}${variant}`).digest('hex');
