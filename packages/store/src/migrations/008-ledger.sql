-- A page has one identity, (run, seq), and each body is stored once. This file makes the new tables, and
-- 008-ledger-conversion.sql fills them from the old ones, a batch at a time.

-- It has one row while stored rows are being converted. `install.sql` goes no further until that row is `finished`.
create table steadfetch.conversion (
  only_row boolean primary key default true check (only_row),
  finished boolean not null default false,
  -- Rows that have been converted, and rows in all, for the log.
  done bigint not null default 0,
  total bigint not null,
  -- Where the next batch begins.
  pass int not null default 1,
  run int not null default 0,
  seq int not null default 0,
  -- What users must know, and statements to run once the views are in place.
  warnings text[] not null default '{}',
  follow_ups text[] not null default '{}'
);
insert into steadfetch.conversion (total) select coalesce(sum(2 * total), 0) from steadfetch.runs;
-- A worker of an earlier release learns from this that it is outdated.
update steadfetch.functions set checksum = '', release = '{0,3,0}';

-- The answer that a URL's result rests on.
create table steadfetch.responses (
  run int not null,
  seq int not null,
  fetched_at timestamptz not null,
  -- A first attempt that succeeded has no row in `evidence`. These columns stand for it, and are null otherwise.
  attempt_id bigint,
  bytes_received bigint,
  duration_ms int,
  http_status int not null,
  -- False for a page that failed `expect` or its parser, and is kept so that `extract` can try other rules on it.
  accepted boolean not null,
  change text not null check (change in ('new', 'changed', 'same')),
  -- The `changed` that an earlier release stored in `pages`, which compared bodies. Only that view shows it.
  stored_changed boolean,
  -- The SHA-256 of the body, where that was read. With `form` it names a row of `bodies`; `form` is null if none is kept.
  digest bytea,
  form text,
  -- For a body in the archive, the encoding that it has if it declares none.
  charset text,
  -- Null where it is the URL's own.
  final_url text,
  content_type text,
  -- The few headers that are needed later, such as the validators.
  headers jsonb,
  -- A hash of the rules that gave `data`.
  rules_hash text,
  route_type text,
  exit text,
  -- Whether each field of `data` has a value.
  filled json,
  data json,
  primary key (run, seq)
);
create index on steadfetch.responses (digest, form) where form is not null;
create index on steadfetch.responses (run, attempt_id) where attempt_id is not null;

-- Bodies that have lost a response. `prune` removes those that have no other.
create table steadfetch.released_bodies (
  digest bytea not null,
  form text not null,
  primary key (digest, form)
);

alter table steadfetch.urls
  -- A `check` is a request for the status of a link that the crawl does not follow. Checks are numbered down from -1, so
  -- that the positions of pages have no gaps.
  add kind text not null default 'page' check (kind in ('page', 'check')),
  -- It waits in input order, behind its lane's cursor, and so needs no row in `backlog`.
  add in_order boolean not null default false,
  -- It has been tried, or its job was lost.
  add is_retry boolean not null default false,
  -- Its request must not be sent twice, as with a POST.
  add unsafe boolean not null default false,
  add check (state in ('pending', 'ok', 'failed', 'skipped'));
update steadfetch.urls set kind = 'check' where seq < 0;
update steadfetch.urls set state = 'pending' where refetch;
update steadfetch.urls set is_retry = true where checkpoint is not null;
update steadfetch.runs set ok = ok - refetching where refetching > 0;
alter table steadfetch.urls drop refetch;
alter table steadfetch.runs drop refetching;
create index on steadfetch.urls (lane, seq) where in_order;

-- Runs that were made before version 4 did not count what their caps turned away, so one that reached a cap is marked as cut.
insert into steadfetch.crawls as c (run, options, capped_inputs)
select id, options, 1 from steadfetch.runs r
where created_at < (select applied_at from steadfetch.migrations where version = 4)
  and (total >= (options ->> 'maxPages')::int or (options ? 'follow' and exists (select from steadfetch.urls where run = r.id
    and depth >= coalesce((options ->> 'maxDepth')::int, case options ->> 'follow' when 'links' then 5 end))))
on conflict (run) do update set capped_inputs = greatest(c.capped_inputs, 1);

create index on steadfetch.runs (id) where closed_at is null;
create index on steadfetch.runs ((options ->> 'since'));

-- What changes in a lane with every commit. While a snapshot is open, as under pg_dump, every version of such a row stays.
-- An insert into a unique index would visit them all, so the index is not unique, and is read from its newest entry.
create table steadfetch.lane_counters (
  lane bigint not null,
  requests bigint not null default 0,
  bytes bigint not null default 0,
  cost float8 not null default 0,
  served_at timestamptz,
  pending int not null default 0,
  -- The last of its `in_order` URLs that has been claimed.
  cursor int not null default 0,
  -- The window: how many of the gate's URLs may be jobs at once.
  size int not null,
  -- The last URL that worked, which a breaker's probe may request.
  last_ok_seq int
) with (fillfactor = 50);
create index on steadfetch.lane_counters (lane);
alter table steadfetch.lane_counters replica identity full;
insert into steadfetch.lane_counters select id, requests, bytes, cost, served_at, pending, 0, size, last_ok_seq from steadfetch.lanes;

-- A subdomain's lane has its registrable domain, and how many jobs that domain's subdomains may have together.
alter table steadfetch.lanes add domain text, add domain_size int;

-- Lanes whose windows have room that the queue could not take, each with the best priority that waits in it. A lane is
-- `parked` if it is its domain's window that is full.
create table steadfetch.starved_lanes (
  lane bigint primary key,
  since timestamptz not null default now(),
  run int not null,
  priority int not null,
  parked boolean not null default false,
  domain text
);
create index on steadfetch.starved_lanes (run, priority desc, since, lane) where not parked;
create index on steadfetch.starved_lanes (run, domain, priority desc, since, lane) where parked;
create index on steadfetch.starved_lanes (domain) where domain is not null and not parked;
insert into steadfetch.starved_lanes select id, starved_at, run, priority from steadfetch.lanes where live and starved_at is not null;

alter table steadfetch.lanes drop requests, drop bytes, drop cost, drop served_at, drop pending, drop size, drop last_ok_seq,
  drop starved_at, drop priority, reset (fillfactor);
create index on steadfetch.lanes (run, id) where live;

do $$
declare name text;
begin
  foreach name in array array['lane_counters', 'starved_lanes'] loop
    execute format('alter table steadfetch.%I set (autovacuum_vacuum_scale_factor = 0.01,
      autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false)', name);
  end loop;
end $$;

-- The URL of a cancelled claim is skipped already. The claim stays, since its request may be in flight.
alter table steadfetch.claims add cancelled boolean not null default false,
  -- The hosts that `cancel` was given, if it was not for the whole run.
  add cancelled_hosts text,
  add domain text;
drop table steadfetch.cancelled_claims;
drop index steadfetch.claims_gate_queue_idx;
create index on steadfetch.claims (gate, queue, ticket) where due_at is null and not cancelled;
create index on steadfetch.claims (domain, queue, ticket) where domain is not null and due_at is null and not cancelled;
create index on steadfetch.claims (ticket) where due_at is not null or cancelled;
-- No claim that holds a place in a window has a lower ticket. Scans begin here, and so pass over no old dead rows.
create sequence steadfetch.oldest_ticket;
-- Setting it makes a transaction wait until the log is on disk, and leaves no dead row.
create sequence steadfetch.flushes;

drop view if exists steadfetch.live_workers;
alter table steadfetch.workers rename orphans to jobless_tickets;

delete from steadfetch.tallies where kind <> 'field';
alter table steadfetch.tallies rename to field_counts;
alter table steadfetch.field_counts drop kind, add primary key (run, name);
alter table steadfetch.field_counts rename positive to filled;

alter table steadfetch.archive_backlog add form text;
update steadfetch.archive_backlog set form = 'warc ' || id;
alter table steadfetch.archive_backlog alter form set not null;
create index on steadfetch.archive_backlog (digest, form);
