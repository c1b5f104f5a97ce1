-- One row. `version` counts every change that workers must follow: policies, holds and runs' states.
create table steadfetch.fleet (
  only_row boolean primary key default true check (only_row),
  policy json not null default '{}',
  version int not null default 0
);
insert into steadfetch.fleet default values;

-- What an operator has paused, other than single runs.
create table steadfetch.holds (
  kind text not null check (kind in ('all', 'host', 'route')),
  name text not null,
  primary key (kind, name)
);

create table steadfetch.runs (
  id int generated always as identity primary key,
  name text not null unique,
  queue text not null,
  -- Now `next_queue`: the queue that gets the run when its own has no worker left.
  heir text,
  state text not null check (state in ('running', 'paused', 'blocked', 'done', 'cancelled')),
  blocked_reason text,
  version int not null default 0,
  policy json not null default '{}',
  options jsonb not null default '{}',
  -- The run's top-level keys, else the fleet's, as far as SQL acts on them.
  budget jsonb not null default '{}',
  delivers boolean not null default false,
  notifies boolean not null default false,
  total int not null default 0,
  ok int not null default 0,
  failed int not null default 0,
  skipped int not null default 0,
  -- Claims in all, and those of them that are not backing off.
  claimed int not null default 0,
  queued int not null default 0,
  delivering int not null default 0,
  undelivered int not null default 0,
  requests bigint not null default 0,
  bytes bigint not null default 0,
  cost float8 not null default 0,
  -- Advances only while the run is running and has a worker, so that deadlines stand still through pauses and outages.
  clock_ms float8 not null default 0,
  ticked_at timestamptz,
  progress_ms float8 default 0,
  progress_at timestamptz,
  created_at timestamptz not null default now(),
  -- Set once nothing at all is left to do.
  closed_at timestamptz,
  -- `prune` has begun to remove it.
  pruning boolean not null default false
) with (fillfactor = 20);
create index on steadfetch.runs (queue) where closed_at is null;

-- The ledger: one row for each URL of a run. `seq` is its place in the input, from 1.
create table steadfetch.urls (
  run int not null,
  seq int not null,
  lane bigint not null,
  session bigint,
  priority int not null,
  depth int not null,
  attempts int not null default 0,
  http_status int,
  size int not null default 0,
  key bytea not null,
  url text not null,
  -- What the key holds beside the run and the URL; empty for a plain GET.
  variant text not null,
  host text not null,
  request_class text,
  request json,
  meta json,
  state text not null default 'pending',
  reason text,
  layer text,
  error text,
  -- Now `checkpoint`: what the next attempt must know. It may hold a redirect chain's cookies, and is erased with the result.
  memory json,
  -- Now `retry_checkpoint`: how far it got with a request that is unsafe to repeat, for `retry` to begin with.
  residue json,
  primary key (run, seq)
) with (fillfactor = 80);
create unique index on steadfetch.urls (key);
create index on steadfetch.urls (session, seq) where session is not null;
-- By `reason` and not by `state`: a success then changes no indexed column, and touches no index.
create index on steadfetch.urls (run, seq) where reason is not null;
-- Steps that are not a GET and did not succeed.
create index on steadfetch.urls (session, seq) where session is not null and reason is not null and request::text like '{"method":%';

-- One run's URLs on one host. `gate` is the name under which that host is limited.
create table steadfetch.lanes (
  id bigint generated always as identity primary key,
  run int not null,
  host text not null,
  gate text not null,
  -- The window: how many of the gate's URLs may be jobs at once.
  size int not null,
  pending int not null default 0,
  live boolean not null default false,
  -- When URLs last came to an empty lane, or were given a fresh start.
  since timestamptz not null default now(),
  served_at timestamptz,
  -- When a pause of its host or route, which only an operator could lift, last ended.
  released_at timestamptz,
  -- Set while the window has room that the queue could not take, with the best priority that waits.
  starved_at timestamptz,
  priority int not null default 0,
  -- The session of `mode: sticky`.
  session bigint,
  -- How many of the pending URLs are in `next_level`.
  held int not null default 0,
  -- Now `last_ok_seq`: the last URL that worked, which a breaker's probe may request.
  witness int,
  requests bigint not null default 0,
  bytes bigint not null default 0,
  cost float8 not null default 0,
  unique (run, host)
) with (fillfactor = 70);
create index on steadfetch.lanes (gate) where live;
create index on steadfetch.lanes (host) where live and gate <> host;
create index on steadfetch.lanes (run, priority desc, starved_at, id) where starved_at is not null;
create index on steadfetch.lanes (run, id) where live and starved_at is null;

-- A pending URL is in exactly one of backlog, next_level and claims, unless it is a session's later step.
-- They are narrow tables of their own, so that vacuuming them stays cheap however large the ledger grows.
create table steadfetch.backlog (
  lane bigint not null,
  rank bigint not null,
  seq int not null,
  primary key (lane, rank, seq)
);

-- Links wait here until their host's shallower pages are done, so that each is found at its least depth.
create table steadfetch.next_level (like steadfetch.backlog including all);

-- A ticket is a job's id, and fences a late writer. They start from the time, so that a new database never takes an
-- old job in Redis for its own.
create sequence steadfetch.tickets;
select setval('steadfetch.tickets', (extract(epoch from now()) * 1e6)::bigint);

create table steadfetch.claims (
  ticket bigint primary key default nextval('steadfetch.tickets'),
  lane bigint not null,
  run int not null,
  seq int not null,
  -- Counts the commits under this ticket, so that one that is sent twice is applied once.
  step int not null default 0,
  claimed_at timestamptz not null default now(),
  -- The end of a backoff. A claim that has one holds no place in its window.
  due_at timestamptz,
  gate text not null,
  queue text not null
);
-- A scan could not mark a dead entry that was merged with a live one, and would read it again at every commit.
create index on steadfetch.claims (gate, queue) with (deduplicate_items = off) where due_at is null;

-- A lane, or with lane 0 a whole gate, that gets no jobs until a time. With `probe` it then gets a single one.
create table steadfetch.waits (
  queue text not null,
  gate text not null,
  lane bigint not null,
  shown_lane bigint not null,
  run int not null,
  wake_at timestamptz not null,
  until timestamptz,
  cause text not null,
  detail text not null,
  probe float8,
  by_witness boolean not null default false,
  primary key (gate, queue, lane)
);
create index on steadfetch.waits (queue, wake_at);

create table steadfetch.sessions (
  id bigint generated always as identity primary key,
  run int not null,
  -- Null for the session that `mode: sticky` gives a host.
  name text,
  -- The step that is under way, and one before which no step is pending.
  head int,
  reached int not null default 0,
  -- The id, exit, cookies and storage. Erased when the session ends.
  state json,
  began boolean not null default false,
  interrupted boolean not null default false,
  unique (run, name)
);

create table steadfetch.pages (
  idem_key text collate "C" primary key,
  run_id text not null,
  url text not null,
  final_url text not null,
  http_status int not null,
  content_type text,
  html text,
  -- The bytes, only where `html` does not give them back.
  raw bytea,
  data json,
  etag text,
  last_modified text,
  -- The Link header, so that a 304 still leads to the next page.
  link text,
  -- Now `rules_hash`: where no body is kept, a hash of the `extract` and `expect` that a 304 can stand for.
  recipe text,
  changed boolean not null,
  fetched_at timestamptz not null
);
do $$ begin
  alter table steadfetch.pages alter html set compression lz4, alter raw set compression lz4;
exception when feature_not_supported then null; -- some builds lack lz4, and keep the slower default
end $$;

create table steadfetch.evidence (
  id bigint generated always as identity,
  captured_at timestamptz not null,
  run int not null,
  seq int not null,
  attempt int not null,
  http_status int,
  duration_ms int not null,
  wait_ms bigint,
  bytes_received bigint not null,
  -- False where the attempt was a route's fault, and cost the URL nothing.
  counted boolean not null,
  host text not null,
  request_class text not null,
  decision text not null,
  route_type text not null,
  layer text,
  error text,
  retry_after text,
  exit text,
  session_id text,
  session_scope text,
  response_headers jsonb,
  body_excerpt text,
  primary key (run, id)
);
create index on steadfetch.evidence (run, seq);

create table steadfetch.route_spend (
  run int not null,
  route text not null,
  requests bigint not null,
  bytes bigint not null,
  cost float8 not null,
  primary key (run, route)
) with (fillfactor = 20);

-- A run's outcomes, second by second.
create table steadfetch.progress (
  run int not null,
  at timestamptz not null,
  ok int not null,
  failed int not null,
  skipped int not null,
  retried int not null,
  primary key (run, at)
) with (fillfactor = 80);

-- A result (`seq`) on its way to `deliver`, or an `event` on its way to `notify`.
create table steadfetch.deliveries (
  ticket bigint primary key default nextval('steadfetch.tickets'),
  run int not null,
  seq int,
  event text,
  state text not null default 'waiting' check (state in ('waiting', 'queued', 'failed')),
  queued_at timestamptz,
  error text
);
create index on steadfetch.deliveries (run, state, ticket);

-- What the gate must not forget when Redis does: pauses, breakers and learnt limits. `at` is on Redis's clock.
create table steadfetch.hosts (
  name text primary key,
  memory jsonb not null,
  at float8 not null
);

create table steadfetch.robots (
  origin text primary key,
  rules text,
  fetched_at timestamptz,
  -- The worker that is reading it now.
  reader text,
  failures int not null default 0,
  failing_since timestamptz,
  retry_at timestamptz,
  error text
);

create table steadfetch.workers (
  id text primary key,
  name text not null,
  -- Null for a process that makes requests and takes no jobs.
  queue text,
  slots int not null,
  busy int not null,
  -- Redis gets a new epoch when it loses its data. `orphans` are the tickets that the worker holds from an earlier one.
  epoch text,
  orphans bigint[] not null,
  -- A name that it resolved lately, by which other workers test their own resolvers.
  resolved text,
  started_at timestamptz not null default now(),
  seen_at timestamptz not null
) with (fillfactor = 20);

-- A producer's lease: its run does not end while it lasts.
create table steadfetch.producers (
  id text primary key,
  run int not null,
  until timestamptz not null
);

-- These turn over constantly, whatever their size. They are never truncated, as that would lock them.
do $$
declare name text;
begin
  foreach name in array array['backlog', 'next_level', 'claims', 'waits', 'lanes', 'deliveries'] loop
    execute format('alter table steadfetch.%I set (autovacuum_vacuum_scale_factor = 0.01,
      autovacuum_vacuum_threshold = 5000, autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false)', name);
  end loop;
end $$;
