import type { Cause, DecisionName, Layer, Reason, RouteType } from '@steadfetch/core';
import type { Addition } from './addition.ts';

/** A wait for a lane, or with `whole` for every lane behind its gate. */
export interface Park {
  cause: Cause;
  detail: string;
  /** Null: until the controls change. */
  ms: number | null;
  /** How much earlier the next job should be made, so that it is there in time. */
  lead: number;
  whole?: boolean;
  /** It is looked at again after this long at the latest. */
  recheck?: number;
  /** Where in the backlog to take a breaker's probe from, and whether a page that worked may stand in for it. */
  probe?: number;
  witness?: boolean;
  /** The version of the controls that the worker had. */
  version: number;
}

/** What a worker has to say about one claim. The fields are those of the SQL type `entry`, which explains them. */
export interface Entry {
  id: number;
  at_step: number;
  next: 'ok' | 'failed' | 'skipped' | 'backoff' | 'sending' | 'return' | 'restart';
  reason?: Reason;
  layer?: Layer | null;
  error?: string | null;
  http_status?: number;
  memory?: string;
  residue?: string;
  wait_ms?: number;

  host?: string;
  host_gate?: string;
  size?: number;

  decision?: DecisionName;
  counted?: boolean;
  prepaid?: boolean;
  duration_ms?: number;
  bytes_received?: number;
  retry_after?: string;
  route_type?: RouteType;
  exit?: string;
  session_id?: string;
  session_scope?: string;
  response_headers?: Record<string, string>;
  body_excerpt?: string;
  at_ms?: number;
  request_url?: string;

  route?: string;
  bytes?: number;
  cost?: number;

  final_url?: string;
  content_type?: string | null;
  data?: string;
  etag?: string;
  last_modified?: string;
  link?: string;
  recipe?: string;
  changed?: boolean;
  witness?: boolean;
  links?: Addition[];
  links_later?: boolean;

  session_state?: string;
  interrupted?: boolean;

  park?: Park;
  unpark?: boolean;
  shelve?: boolean;
}

/** A page's text as UTF-8, and its bytes where the text does not give them back. */
export interface Body {
  text: Buffer | null;
  raw: Buffer | null;
}
