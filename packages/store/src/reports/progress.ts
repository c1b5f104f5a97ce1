import type {
  Cause,
  CrawlStatus,
  DataStatus,
  FailureGroup,
  JsonObject,
  Policy,
  Requirements,
  RunOptions,
  RunState,
} from '@steadfetch/core';
import type { LinksNotFollowed } from '../crawl/link-groups.ts';
import type { Database } from '../database/database.ts';

export interface RunRow extends Omit<CrawlStatus, 'not_followed'>, DataStatus {
  id: number;
  name: string;
  queue: string;
  state: RunState;
  blocked_reason: string | null;
  policy: Policy;
  options: RunOptions;
  total: number;
  ok: number;
  failed: number;
  skipped: number;
  undelivered: number;
  not_followed: LinksNotFollowed;
  rejected_rows: number;
  unread_sitemaps: number;
  require: Requirements | null;
  item_counts: Record<string, number>;
  /** The fields that have a value which cannot be read on some `pages`, or are null in documents with `no_text`. */
  unreadable: { field: string; pages: number; example: string | null; no_text: number }[];
  /** The fields to which a parser gave dates, named like `day` or `items[].day`. */
  date_fields: string[];
  requests: number;
  bytes: number;
  cost: number;
  workers: number;
  created_at: Date;
  progress_at: Date | null;
  /** Why a worker cannot use the run's archive, and whether so much waits for it that the run gets no new jobs. */
  archive_outage: string | null;
  archive_behind: boolean;
}

/** A run's pending URLs on one host, and what is known of why they wait. */
export interface LaneRow {
  host: string;
  gate: string;
  pending: number;
  /** Jobs that are waiting or active, and those that are backing off, with the first one's end. */
  queued: number;
  resting: number;
  due_at: Date | null;
  starved: boolean;
  /** Its domain, while that has as many jobs as it may. */
  full_domain: string | null;
  cause: Cause | null;
  detail: string | null;
  until: Date | null;
  memory: JsonObject | null;
  /** Other active runs on its host. */
  other_runs: number[] | null;
}

export interface HostRow {
  host: string;
  pending: number;
  /** The runs that have URLs pending there. */
  runs: number[];
}

/** A parser may give any number of different fields. Those that the most pages have are shown. */
const MOST_FIELDS = 200;

const FIELDS = `(
  select coalesce(json_object_agg(f.name, json_build_object('pages', pages, 'filled', filled, 'unreadable', unreadable) order by place, f.name), '{}')
  from (select * from steadfetch.field_counts where run = r.id and pages > 0 and not of_items
    order by pages desc, name limit ${MOST_FIELDS}) f)`;

const UNREADABLE = `(
  select coalesce(json_agg(json_build_object('field', f.name, 'pages', unreadable, 'example', example, 'no_text', no_text) order by place, f.name), '[]')
  from (select * from steadfetch.field_counts where run = r.id and unreadable + no_text > 0 order by place limit ${MOST_FIELDS}) f)`;

const DATE_FIELDS = `array(select name from steadfetch.field_counts where run = r.id and dates > 0 order by place limit ${MOST_FIELDS})`;

const ITEM_COUNTS = `(
  select coalesce(json_object_agg(f.name, filled order by place, f.name), '{}')
  from (select * from steadfetch.field_counts where run = r.id and pages > 0 and of_items
    order by pages desc, place limit ${MOST_FIELDS}) f)`;

export const RUN = `select id, name, queue, state, blocked_reason, policy, options, total, ok, failed, skipped, undelivered, requests,
  bytes, cost, created_at, progress_at, (select count(*) from steadfetch.live_workers w where w.queue = r.queue) as workers,
  coalesce(c.not_followed, '{}') as not_followed, require, cardinality(unread_sitemaps) as unread_sitemaps,
  (select coalesce(sum(value::int), 0) from jsonb_each_text(rejected_rows)) as rejected_rows,
  (select count(*) from steadfetch.urls where run = c.run and reason is not null and state = 'failed'
    and (by_next or (chain is not null and coalesce(http_status, 0) not in (404, 410)))) as broken_chains,
  (select count(*) from steadfetch.urls where run = c.run and duplicate_of is not null and state = 'skipped') as skipped_duplicates,
  json_build_object('total', checks - rechecks, 'pending', case rechecks when 0 then checks_pending else 0 end, 'failed',
    (select count(*) from steadfetch.urls where run = c.run and kind = 'check' and reason is not null and state = 'failed')) as link_checks,
  (select min(archive_outages ->> r.id::text) from steadfetch.live_workers) as archive_outage,
  steadfetch.archive_is_behind(archive_bytes) as archive_behind,
  ${FIELDS} as fields, ${ITEM_COUNTS} as item_counts, ${UNREADABLE} as unreadable, ${DATE_FIELDS} as date_fields
  from steadfetch.runs r left join lateral (
    select run, not_followed
      || jsonb_build_object('max_pages', coalesce((not_followed ->> 'max_pages')::bigint, 0) + capped_inputs) as not_followed
    from steadfetch.crawls where run = r.id limit 1) c on true`;

/** A run's oldest lanes, and those that have a job or a wait. At any size of run, that shows what holds it back. */
const ACTIVE_LANES = (run: string): string => `
  select l.*, c.pending, s.parked from (
    (select id from steadfetch.lanes where run = ${run} and live order by id limit 2000)
    union (select lane from steadfetch.open_claims where run = ${run} limit 2000)
    union (select shown_lane from steadfetch.waits where run = ${run} limit 2000)) chosen
  cross join lateral (select * from steadfetch.lanes where id = chosen.id and live limit 1) l
  cross join steadfetch.counters_of(l.id) c
  left join lateral (select parked from steadfetch.starved_lanes where lane = l.id limit 1) s on true`;

/** Where runs and hosts stand now. Each answer takes about the same time at any size of run. */
export class Progress {
  constructor(private readonly db: Database) {}

  async run(name: string): Promise<RunRow | null> {
    return (await this.db.rows<RunRow>(`${RUN} where name = $1`, [name]))[0] ?? null;
  }

  /** Open runs first, then the newest. */
  runs(most: number): Promise<RunRow[]> {
    return this.db.rows(
      `${RUN} where id = any(array(
         (select id from steadfetch.runs where closed_at is null and expires_at is null order by id desc limit $1)
         union all
         (select id from steadfetch.runs where closed_at is not null and expires_at is null order by id desc limit $1)
         limit $1))
       order by closed_at is not null, id desc`,
      [most],
    );
  }

  /** The lanes of a run that have the most URLs pending, those that wait for a known cause first. */
  lanes(run: RunRow, most: number): Promise<LaneRow[]> {
    return this.db.rows(
      `with top as (
         select l.*, w.cause, w.detail, w.until from (${ACTIVE_LANES('$1')}) l
         left join lateral (select * from steadfetch.waits where gate = l.gate and queue = $2 and lane in (0, l.id)
           order by until desc limit 1) w on true
         order by w.cause is null, l.pending desc, l.id limit $3)
       select host, gate, pending, parked is false as starved, cause, detail, until, c.due_at,
         case when parked then domain end as full_domain,
         coalesce(c.queued, 0) as queued, coalesce(c.resting, 0) as resting,
         (select memory from steadfetch.hosts where name = top.gate),
         steadfetch.other_runs($1, host, gate, (select steadfetch.active_runs())) as other_runs
       from top left join (
         select lane, count(*) filter (where coalesce(due_at <= now(), true)) as queued,
           count(*) filter (where due_at > now()) as resting, min(due_at) filter (where due_at > now()) as due_at
         from steadfetch.open_claims where run = $1 and not cancelled group by lane) c on c.lane = top.id
       order by pending desc, host`,
      [run.id, run.queue, most],
    );
  }

  /** Hosts with URLs pending, the most first; then hosts that the gate remembers something of, the latest first. */
  hosts(most: number): Promise<HostRow[]> {
    return this.db.rows(
      `with busy as (
         select host, sum(pending) as pending, array_agg(run) as runs
         from steadfetch.runs r, lateral (${ACTIVE_LANES('r.id')}) l where r.closed_at is null
         group by host order by 2 desc, 1 limit $1)
       select * from (
         (select * from busy)
         union all
         (select name, 0, '{}' from steadfetch.hosts where memory <> '{}' and name not in (select host from busy)
           order by at desc limit $1)) h
       order by pending desc limit $1`,
      [most],
    );
  }

  /** URLs that did not succeed, grouped by host and cause, the largest groups first. */
  failures(run: number, most: number): Promise<FailureGroup[]> {
    return this.db.rows(
      `select host as target_host, state, reason, layer, http_status, sum(urls) as urls,
         (array_agg(error order by urls desc, first))[1] as error, sum(urls) - max(urls) as other_errors
       from (select host, state, reason, layer, case when reason = 'http_status' then http_status end as http_status,
               error, count(*) as urls, min(seq) as first
             from steadfetch.urls where run = $1 and kind = 'page' and reason is not null group by 1, 2, 3, 4, 5, 6) causes
       group by 1, 2, 3, 4, 5 order by 6 desc, min(first) limit $2`,
      [run, most],
    );
  }
}
