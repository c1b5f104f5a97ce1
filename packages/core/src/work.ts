import type { Cause, Layer, Reason } from './records.ts';

/** One URL's job. It holds no header, body or cookie. */
export interface UrlJob {
  url: string;
  /** The ledger's claim, which is also the job's id. */
  ticket: number;
  run: number;
  seq: number;
  /** Only its status is wanted, for `--check-links`, or because the run no longer reached it. */
  kind?: 'check' | 'recheck';
  /** The version of the controls under which it was claimed. */
  version: number;
  /** The host that it waited for, and since when that host has had this run's URLs to take. */
  host: string;
  since: number;
  /** When an operator's pause of that host last ended. */
  released?: number;
  /** The ledger knows more about it than its URL. */
  detailed?: true;
  /** It has been tried before, or its last job was lost. */
  retry?: true;
  /** Its URL has failed already, under another URL's job. This job only puts that on the queue board. */
  failure?: string;
  urgent?: true;
  /** It may be an open breaker's probe, which requests `probeUrl` in place of its own URL if there is one. */
  probe?: true;
  probeUrl?: string;
  /** Other runs that are active on its host. */
  otherRuns?: number[];
  earlier?: EarlierPage;
}

/** The last good copy of the same request, under `--since`. The table `responses` explains the fields. */
export interface EarlierPage {
  run: number;
  seq: number;
  final_url?: string;
  content_type?: string;
  etag?: string;
  last_modified?: string;
  digest?: string;
  form?: string;
  charset?: string;
  rules_hash?: string;
  http_status: number;
  /** When the site last confirmed it. It is absent if a sitemap now gives another `lastmod`. */
  confirmed_at?: number;
  /** The archive in whose files its body is. */
  archive?: string;
  /** The bytes of its body and data. */
  size: number;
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
  /** The runs that have a file due for their archive. */
  toArchive: number[];
  wakeMs: number | null;
  /** The queue has more jobs than its workers have slots. */
  congested: boolean;
}

/** A time in which a lane gets no jobs. With `whole` it holds for every lane behind the same gate. */
export interface Wait {
  cause: Cause;
  detail: string;
  /** Null means until the controls change. */
  ms: number | null;
  /** How much earlier the next job should be made, so that it is there in time. */
  lead?: number;
  whole?: boolean;
  /** It is looked at again after this long at the latest. */
  recheck?: number;
  /** How far along the backlog a breaker's probe is taken from, and whether a page that worked may stand in for it. */
  probe?: number;
  lastOk?: boolean;
  /** The version of the controls that the worker had. */
  version?: number;
}

/** Why a URL failed or was skipped. */
export interface Ending {
  reason: Reason;
  layer: Layer | null;
  /** Null keeps the URL's last error. */
  error: string | null;
}

/** Why a run is blocked. Code acts on `cause`; `reason` gives people the cause and the fix. */
export type Block =
  | { cause: 'route'; route: string; reason: string }
  | { cause: 'unusable'; route?: string; reason: string }
  | { cause: 'budget' | 'deliver' | 'host_down' | 'sign_in' | 'internal_error'; reason: string };

export const FLEET_QUEUE = 'steadfetch-fetch';
