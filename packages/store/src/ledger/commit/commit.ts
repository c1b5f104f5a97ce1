// What a worker has to say about one claim: the decision, and the records that go with it.
import type { DecisionName, Headers, Layer, RouteType } from '@steadfetch/core';
import type { Decision } from '@steadfetch/policy';
import type { LaneShape } from '../../addition.ts';
import type { PageLinks } from '../../crawl/link-groups.ts';
import type { NewBody } from '../../results/bodies.ts';

export interface Commit {
  claim: ClaimId;
  decision: Decision<NewPage>;
  /** The version of the controls under which it was decided. */
  version?: number;
  /** Where its redirects have led, if that is not the URL itself. */
  finalUrl?: string;
  spend?: Spend;
  evidence?: NewEvidence;
  /** The lane of `decision.lane.host`, in case it has to be made. */
  laneShape?: LaneShape;
  session?: SessionUpdate;
}

export interface ClaimId {
  ticket: number;
  /** How many commits the claim has had, so that one which is sent twice is applied once. */
  step: number;
  run: number;
  seq: number;
  /** The host of its lane. */
  host: string;
  /** The job was a breaker's probe, so the wait that let it out is over. */
  probe?: boolean;
  /** The URL still has the page of an earlier success, because its session has begun again. */
  hasResponse?: boolean;
  /** The ledger has said that the URL was cancelled, and this commit takes that into account. */
  cancelled?: boolean;
}

/** All that a job has sent and received. Where it took several routes, all is put down to the last that was not direct. */
export interface Spend {
  bytes: number;
  cost: number;
  route?: string;
}

/** The record of one attempt. */
export interface NewEvidence {
  attempt: number;
  /** False where the route was at fault, so that the attempt cost the URL nothing. */
  counted: boolean;
  decision: DecisionName;
  at_ms: number;
  duration_ms: number;
  bytes_received: number;
  route_type: RouteType;
  /** Its last request and that request's host, where the request is not for the URL itself. */
  request_url?: string;
  host?: string;
  http_status?: number;
  layer?: Layer | null;
  error?: string | null;
  retry_after?: string;
  wait_ms?: number;
  exit?: string;
  session_id?: string;
  session_scope?: string;
  response_headers?: Record<string, string>;
  body_excerpt?: string;
}

export interface SessionUpdate {
  /** JSON. */
  state: string;
  interrupted: boolean;
}

/** A page to store, whether it was accepted or rejected. A link check has no `response`. */
export interface NewPage {
  response?: NewResponse;
  body?: NewBody;
  /** The bytes of its body and data. */
  size: number;
  links?: PageLinks;
  /** A plain GET gave it with no redirect, so a breaker's probe can ask for it again. */
  goodProbe?: boolean;
}

/** The table `responses` explains the fields. */
export interface NewResponse {
  content_type: string | null;
  headers?: Headers;
  digest?: string;
  rules_hash: string;
  /** JSON. */
  data?: string;
  filled?: Filled;
  /** Its copy stands for it, so it keeps that one's data and headers. */
  keeps_data?: true;
  /** Where no request was made, these are the copy's. */
  at_ms?: number;
  http_status?: number;
}

/** For a field of a page, whether it has a value. For a list or a field of its items, a number of items. */
export type Filled = Record<string, boolean | number | NotedField>;

/** A field with an `example` of a value that cannot be read, a document that has `no_text`, or a parser's date. */
interface NotedField {
  filled: boolean | number;
  has_dates?: true;
  example?: string;
  no_text?: true;
}
