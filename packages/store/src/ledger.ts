import { batched, type Ending, type Headers, type Json, type JsonObject, type Work } from '@steadfetch/core';
import type { RequestDetails } from './addition.ts';
import type { Pieces } from './binary-call.ts';
import type { Bodies } from './bodies.ts';
import { type Body, type Commit, type RecordToArchive, toEntry } from './commit.ts';
import { FOUND_ON_DIGEST, SEED } from './crawls.ts';
import { type Database, safeJson } from './database.ts';
import type { LinkingPage } from './link-groups.ts';

/** All that the ledger knows of a claimed URL. */
export interface Claim {
  ticket: number;
  step: number;
  /** What is left of its backoff. */
  wait_ms: number | null;
  idem_key: string;
  attempts: number;
  depth: number;
  found_on: string | null;
  /** The SHA-256 of that page's body, in hex. */
  found_on_digest: string | null;
  seed: LinkingPage['seed'];
  /** Only links have led to its host. */
  linked: boolean;
  request: RequestDetails | null;
  meta: JsonObject | null;
  checkpoint: Json;
  /** Null outside a session. The session of `mode: sticky` has no name. `missed` is an earlier step, not a GET, that did not succeed. */
  session: { name: string | null; state: Json; last: boolean; missed: string | null } | null;
}

export interface Committed {
  /** Tickets whose entries were left out, because the claim is gone or has moved on. */
  stale: number[];
  work: Work;
}

/** A page of an earlier run. */
export interface EarlierPage extends Body {
  final_url: string;
  http_status: number;
  content_type: string | null;
  data: JsonObject | null;
  etag: string | null;
  last_modified: string | null;
  link: string | null;
  link_directives: Headers | null;
  rules_hash: string | null;
  has_body: boolean;
}

/** The entries as JSON, and their bodies as one string of bytes, which Postgres copies less often than an array of them. */
function encode(commits: Commit[]): Pieces[] {
  const bodies: Buffer[] = [];
  let end = 1;
  const place = (bytes: Buffer | null): number | undefined => {
    if (!bytes) return undefined;
    bodies.push(bytes);
    end += bytes.length;
    return end - bytes.length;
  };
  const recordFields = ({ source, ...about }: RecordToArchive): object => {
    if (Buffer.isBuffer(source)) return { ...about, record_at: place(source), record_size: source.length };
    const { archive, file, offset, length } = source;
    return { ...about, archive, warc_file: file, warc_offset: offset, warc_length: length };
  };
  const entries = commits.map((commit) => {
    if ('archived' in commit && commit.archived) return toEntry(commit, recordFields(commit.archived));
    const { text = null, raw = null } = ('body' in commit && commit.body) || {};
    return toEntry(commit, {
      text_at: place(text),
      text_size: text?.length,
      raw_at: place(raw),
      raw_size: raw?.length,
    });
  });
  return [[Buffer.from(`[${entries.join()}]`)], bodies];
}

/** The ledger as a worker uses it. */
export class Ledger {
  constructor(
    private readonly db: Database,
    private readonly bodies: Bodies,
  ) {}

  /** The claim that a ticket stands for, or null if it is gone. */
  readonly claim: (ticket: number) => Promise<Claim | null> = batched(async (tickets: number[]) => {
    // `order by` keeps the session's subqueries on its index; for `exists` the planner would scan the ledger.
    const rows = await this.db.rows<Claim>(
      `select c.ticket, c.step, steadfetch.ms(c.due_at) - steadfetch.ms(now()) as wait_ms,
         encode(u.key, 'hex') as idem_key, u.attempts, u.depth, u.request, u.meta, u.checkpoint, ${SEED} as seed,
         (select url from steadfetch.urls where run = u.run and seq = u.found_on) as found_on, ${FOUND_ON_DIGEST} as found_on_digest,
         coalesce((select linked from steadfetch.lanes where run = u.run and host = u.host and u.seed is not null), false) as linked,
         (select json_build_object('name', name, 'state', state,
            'last', (select seq from steadfetch.urls where session = s.id and seq > u.seq order by seq limit 1) is null,
            'missed', (select url from steadfetch.urls where session = s.id and seq < u.seq and reason is not null
              and unsafe_step order by seq limit 1))
          from steadfetch.sessions s where id = u.session) as session
       from steadfetch.claims c, lateral (select * from steadfetch.urls where run = c.run and seq = c.seq limit 1) u
       where c.ticket = any($1)`,
      [tickets],
    );
    const found = new Map(rows.map((row) => [row.ticket, row]));
    return tickets.map((ticket) => found.get(ticket) ?? null);
  }, 200);

  async commit(queue: string, commits: Commit[]): Promise<Committed> {
    const [row] = await this.db.binaryRows<{ value: Committed }>('call steadfetch.commit_entries($1, $2, $3)', [
      [Buffer.from(queue)],
      ...encode(commits),
    ]);
    const committed = (row as { value: Committed }).value;
    // A claim may be stale because its URL was cancelled while the request was in flight.
    const late = commits.filter(({ id, evidence, counted }) => committed.stale.includes(id) && (evidence || counted));
    if (late.length > 0) await this.db.binaryRows('call steadfetch.commit_cancelled($1, $2)', encode(late));
    return committed;
  }

  /** Throws `ServiceError` unless Postgres takes an ordinary page. Nothing is kept. */
  testWrite(): Promise<void> {
    return this.db.call('test_write');
  }

  refill(queue: string): Promise<Work> {
    return this.db.call('refill', queue);
  }

  /** Fails all of a run's URLs that wait for a host and begin with `prefix`. */
  async abandon(run: number, host: string, prefix: string, { reason, layer, error }: Ending): Promise<void> {
    const words: string | null = JSON.parse(safeJson(error));
    while ((await this.db.call<number>('abandon', run, host, prefix, reason, layer, words)) > 0);
  }

  /** The page that the run `since` stored for the same request. The body is read only if it is asked for. */
  async earlier(run: number, seq: number, since: string, withBody: boolean): Promise<EarlierPage | null> {
    const [row] = await this.db.rows<EarlierPage & { html: string | null; idem_key: string; archived: boolean }>(
      `select final_url, http_status, content_type, data, etag, last_modified, link, link_directives, rules_hash,
         html is not null or raw is not null or archived as has_body, idem_key, archived,
         case when $4 then html end as html, case when $4 then raw end as raw
       from steadfetch.pages, steadfetch.is_archived(decode(idem_key, 'hex')) archived where idem_key = (
         select encode(sha256(convert_to($3 || ':' || url || variant, 'UTF8')), 'hex') from steadfetch.urls where run = $1 and seq = $2)`,
      [run, seq, since, withBody],
    );
    if (!row) return null;
    const body = withBody && row.archived ? await this.bodies.archived(row.idem_key) : null;
    return { ...row, text: row.html === null ? null : Buffer.from(row.html), ...body };
  }

  /** A queue's tickets that should have a job: those that no worker has named in a heartbeat since they were old enough. */
  async outstanding(queue: string, olderThanMs: number): Promise<number[]> {
    const rows = await this.db.rows<{ ticket: number }>(
      `select ticket from steadfetch.claims
       where queue = $1 and coalesce(due_at, claimed_at) + $2 * interval '1 ms'
         < (select coalesce(min(seen_at), now()) from steadfetch.live_workers where queue = $1)
       except select unnest(orphans) from steadfetch.live_workers`,
      [queue, olderThanMs],
    );
    return rows.map((row) => row.ticket);
  }

  release(tickets: number[]): Promise<number> {
    return this.db.call('release', tickets);
  }

  /** Takes back every claim and delivery of a queue that no worker is left on. Says whether that was so. */
  async releaseQueue(queue: string): Promise<boolean> {
    if ((await this.db.rows('select from steadfetch.live_workers where queue = $1', [queue])).length > 0) return false;
    await this.db.rows(
      `select steadfetch.release(array(select ticket from steadfetch.claims where queue = $1)),
         steadfetch.end_deliveries(array(select ticket from steadfetch.deliveries
           where state = 'queued' and run in (select id from steadfetch.runs where queue = $1 and closed_at is null)), null, true)`,
      [queue],
    );
    return true;
  }

  sweep(queue: string, stallMs: number): Promise<void> {
    return this.db.call('sweep', queue, stallMs);
  }

  spend(run: number, host: string, route: string, bytes: number, cost: number): Promise<void> {
    return this.db.call('spend', run, host, route, bytes, cost);
  }
}
