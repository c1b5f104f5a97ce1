import { batched, type EarlierPage, type JsonObject } from '@steadfetch/core';
import type { Checkpoint } from '@steadfetch/policy';
import type { RequestDetails } from '../addition.ts';
import type { LinkingPage } from '../crawl/link-groups.ts';
import { FOUND_ON_DIGEST, SEED } from '../crawl/linking-page.ts';
import type { Database } from '../database/database.ts';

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
  checkpoint: Checkpoint | null;
  /** It still has the page of an earlier success, because its session has begun again. */
  has_response: boolean;
  earlier: EarlierPage | null;
  /** Null outside a session. The session of `mode: sticky` has no name. `missed` is an earlier step, not a GET, that did not succeed. */
  session: { name: string | null; state: JsonObject | null; last: boolean; missed: string | null } | null;
}

/** `order by` keeps the session's subqueries on its index; for `exists` the planner would scan the ledger. */
const CLAIMS = `
  select c.ticket, c.step, steadfetch.ms(c.due_at) - steadfetch.ms(now()) as wait_ms,
    encode(u.key, 'hex') as idem_key, u.attempts, u.depth, u.request, u.meta, u.checkpoint, ${SEED} as seed,
    (select url from steadfetch.urls where run = u.run and seq = u.found_on) as found_on,
    encode(${FOUND_ON_DIGEST}, 'hex') as found_on_digest,
    coalesce((select linked from steadfetch.lanes where run = u.run and host = u.host and u.seed is not null), false) as linked,
    (u.attempts > 0 or u.http_status is not null) and (select seq from steadfetch.responses where run = u.run and seq = u.seq) is not null as has_response,
    case when r.has_copies then steadfetch.earlier_pages(array[u.run], array[u.seq]) -> (u.run || ':' || u.seq) end as earlier,
    (select json_build_object('name', name, 'state', state,
       'last', (select seq from steadfetch.urls where session = s.id and seq > u.seq order by seq limit 1) is null,
       'missed', (select url from steadfetch.urls where session = s.id and seq < u.seq and reason is not null
         and unsafe_step order by seq limit 1))
     from steadfetch.sessions s where id = u.session) as session
  from unnest($1::bigint[]) wanted (ticket),
    lateral (select * from steadfetch.claims where ticket = wanted.ticket and not cancelled limit 1) c,
    lateral (select * from steadfetch.urls where run = c.run and seq = c.seq limit 1) u,
    lateral (select steadfetch.has_copies(runs) from steadfetch.runs where id = c.run limit 1) r`;

/** The URLs that have been handed out. */
export class Claims {
  constructor(private readonly db: Database) {}

  /** The claim that a ticket stands for, or null if it is gone or cancelled. */
  readonly read: (ticket: number) => Promise<Claim | null> = batched(async (tickets: number[]) => {
    const found = new Map((await this.db.rows<Claim>(CLAIMS, [tickets])).map((row) => [row.ticket, row]));
    return tickets.map((ticket) => found.get(ticket) ?? null);
  }, 200);

  /** A queue's tickets that should have a job: those that no worker has named in a heartbeat since they were old enough. */
  async outstanding(queue: string, olderThanMs: number): Promise<number[]> {
    const rows = await this.db.rows<{ ticket: number }>(
      `select ticket from steadfetch.open_claims
       where queue = $1 and coalesce(due_at, claimed_at) + $2 * interval '1 ms'
         < (select coalesce(min(seen_at), now()) from steadfetch.live_workers where queue = $1)
       except select unnest(jobless_tickets) from steadfetch.live_workers`,
      [queue, olderThanMs],
    );
    return rows.map((row) => row.ticket);
  }

  /** Returns how many URLs are in their backlogs again. */
  release(tickets: number[]): Promise<number> {
    return this.db.call('release', tickets);
  }

  /** Takes back every claim and delivery of a queue that no worker is left on. Says whether that was so. */
  async releaseQueue(queue: string): Promise<boolean> {
    if ((await this.db.rows('select from steadfetch.live_workers where queue = $1', [queue])).length > 0) return false;
    await this.db.rows(
      `select steadfetch.release(array(select ticket from steadfetch.open_claims where queue = $1)),
         steadfetch.end_deliveries(array(select ticket from steadfetch.deliveries
           where state = 'queued' and run in (select id from steadfetch.runs where queue = $1 and closed_at is null)), null, true)`,
      [queue],
    );
    return true;
  }
}
