// What a worker has to say about one claim. The names are those of the SQL type `entry`, which `toEntry` fills.
import type { DecisionName, Headers, Layer, Reason, RecordLocation, RouteType, Wait } from '@steadfetch/core';
import { safeJson } from './database.ts';
import type { LinkCounts, LinkGroup } from './link-groups.ts';

export type Commit = Common & Next;

/** Where the URL goes. A checkpoint is JSON that its next job starts from; leaving it out keeps the one that is stored. */
export type Next =
  /** Here `retry_checkpoint` is needed only if Postgres refuses the page, so that the URL fails after all. */
  | { next: 'ok'; page: StoredPage; body: Body | null; archived?: RecordToArchive; retry_checkpoint?: string }
  /** `retry_checkpoint` is the checkpoint that a `retry` begins with. */
  | { next: 'failed' | 'skipped'; reason: Reason; final_url?: string; retry_checkpoint?: string }
  /** The page failed `expect` or its parser, and is kept for the `extract` command. */
  | {
      next: 'failed';
      reason: 'invalid_content';
      retry_checkpoint?: string;
      page: StoredPage;
      body: Body | null;
      archived?: RecordToArchive;
    }
  /** The job is delayed by `wait_ms`, and keeps its ticket. */
  | { next: 'backoff'; wait_ms: number; checkpoint?: string; retry_checkpoint?: string }
  /** The URL goes back to a backlog: with `to_back` to its very end, behind URLs that may fare better. */
  | { next: 'return'; wait_ms?: number; checkpoint?: string; retry_checkpoint?: string; to_back?: boolean }
  /** The URL's session begins again. */
  | { next: 'restart'; checkpoint: string }
  /** The job goes on, with a request that is unsafe to repeat. The checkpoint says so, in case its worker dies. */
  | { next: 'sending'; checkpoint: string; retry_checkpoint: string };

interface Common {
  /** The claim's ticket, and how many commits it has had, so that one which is sent twice is applied once. */
  id: number;
  at_step: number;
  /** This commit adds one to the URL's attempts and to its run's requests. */
  counted?: boolean;
  /** The latest cause. Leaving it out keeps the one that is stored. */
  layer?: Layer | null;
  error?: string | null;
  /** The job was a breaker's probe, so the wait that let it out is over. */
  ends_wait?: boolean;
  spend?: Spend;
  evidence?: EvidenceRecord;
  lane?: LaneUpdate;
  session?: SessionUpdate;
}

/** All that a job has sent and received. Where it took several routes, all is put down to the last that was not direct. */
export interface Spend {
  bytes: number;
  cost: number;
  route?: string;
}

/** The record of one attempt. */
export interface EvidenceRecord {
  decision: DecisionName;
  /** The attempt was counted by an earlier commit, when it had to wait between two redirects. */
  already_counted: boolean;
  at_ms: number;
  duration_ms: number;
  bytes_received: number;
  route_type: RouteType;
  /** The URL of its last request, where that is not the URL's own. */
  request_url?: string;
  http_status?: number;
  retry_after?: string;
  exit?: string;
  session_id?: string;
  session_scope?: string;
  response_headers?: Record<string, string>;
  body_excerpt?: string;
}

/** News of the host at which the job stood last. A URL that returns goes to that host's lane. */
export interface LaneUpdate {
  host: string;
  /** The name under which the host is limited, in case its lane has to be made. */
  host_gate: string;
  /** As `domain` and `domain_size` in `LaneShape`. */
  host_domain?: string;
  host_domain_size?: number;
  /** Its new window. */
  size?: number;
  /** The lane gets no jobs until this is over. */
  wait?: Wait;
}

export interface SessionUpdate {
  /** JSON. */
  session_state: string;
  interrupted: boolean;
}

/** A page's links. The SQL type `linking_page` explains them. */
export interface PageLinks {
  all_links: string;
  links: LinkGroup[];
  links_depth: number;
  link_counts?: LinkCounts;
  body_digest: string;
}

/** What a page adds to its run's counts. True says that a field is filled. */
export interface Tally {
  field: Record<string, boolean>;
}

export interface StoredPage extends Partial<PageLinks> {
  /** Left out where it is the URL's own. */
  final_url?: string;
  content_type: string | null;
  /** JSON. */
  data?: string;
  tally?: Tally;
  etag?: string;
  last_modified?: string;
  link?: string;
  /** Where no body is kept, a hash of the rules that gave `data`. */
  rules_hash?: string;
  changed: boolean;
  /** A plain GET gave it with no redirect, so a breaker's probe can ask for it again. */
  good_probe?: boolean;
  link_directives?: Headers;
}

/** A page's text as UTF-8, and its bytes where the text does not give them back. */
export interface Body {
  text: Buffer | null;
  raw: Buffer | null;
}

/** Stands in for the body in a run with an archive. */
export interface RecordToArchive {
  /** The compressed WARC record, or the place of an earlier one that has the same body. */
  source: Buffer | RecordLocation;
  /** The body's SHA-256 in hex, its size, and the encoding of a page that declares none. */
  digest: string;
  body_size: number;
  charset: string;
}

/**
 * A commit as one flat JSON object, with `more` fields. Its parts are serialised one by one and joined as text, since V8
 * turns an object that is merged from this many fields into a slow hash table.
 */
export function toEntry(commit: Commit, more: object): string {
  const {
    spend,
    evidence,
    lane,
    session,
    page,
    body: _,
    archived: _archived,
    ...own
  } = commit as Common & Partial<Extract<Next, { next: 'ok' }>>;
  const fields = [own, spend, evidence, lane, session, page, more].map((part) => part && safeJson(part).slice(1, -1));
  return `{${fields.filter(Boolean).join()}}`;
}
