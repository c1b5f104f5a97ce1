-- One row: which functions are installed. `names` lists their routines and types, so that the next install drops no others.
create table steadfetch.functions (
  only_row boolean primary key default true check (only_row),
  release int[] not null,
  checksum text not null,
  names text[] not null
);
insert into steadfetch.functions values (true, '{0,1,0}', '', '{
  abandon, active_runs, add_urls, addition, adopt, advance, announce, apply_policy, block, cancel_urls, change, claim,
  claim_deliveries, claim_probe, close_producer, commit, end_deliveries, end_urls, enter_lanes, entry, fill_windows,
  hand_back, hand_over, hold, host_matches, inherit, insert_urls, jobs, lane_of, last_rank, lease_robots, lock_books,
  lock_intake, ms, notify, open_run, rank, reconsider, redeliver, refill, release, reopen, reshape, restart_run, retry,
  revive, rivals, rooms, save_robots, set_state, settle, spend, steer, stir, sweep, tally, tick, witness}');

alter table steadfetch.runs rename heir to next_queue;
alter table steadfetch.runs rename ticked_at to clock_at;
alter table steadfetch.urls rename memory to checkpoint;
alter table steadfetch.urls rename residue to retry_checkpoint;
alter table steadfetch.lanes rename witness to last_ok_seq;
alter table steadfetch.waits rename by_witness to probe_last_ok;
alter table steadfetch.pages rename recipe to rules_hash;

alter table steadfetch.runs
  -- `blocked_reason` is for people. Code reads the cause, and the route if the cause is `route`.
  add blocked_cause text,
  add blocked_route text,
  -- How many of its `ok` URLs are marked `refetch`.
  add refetching int not null default 0;
update steadfetch.runs set blocked_route = substring(blocked_reason from '^route (.+?) has (?:no exit left|had no usable exit)')
where blocked_reason is not null;
update steadfetch.runs set blocked_cause = case
    when blocked_route is not null then 'route'
    when blocked_reason like 'budget.% is used up%' then 'budget'
    when blocked_reason like 'deliver: %' then 'deliver'
    when blocked_reason like '% stayed down past breaker.give_up_seconds%' then 'host_down'
    else 'unusable' end
where blocked_reason is not null;

alter table steadfetch.urls
  -- Where the redirects of a URL that has no page ended.
  add final_url text,
  -- It is `ok`, and is queued again because its session begins anew.
  add refetch boolean not null default false,
  -- It is a step of a named session, and is not a GET.
  add unsafe_step boolean not null default false;
drop index steadfetch.urls_session_seq_idx1;
update steadfetch.urls set unsafe_step = true
where session in (select id from steadfetch.sessions where name is not null) and request::text like '{"method":%';
create index on steadfetch.urls (session, seq) where unsafe_step and reason is not null;

-- The attempt's last request, where a redirect made that differ from the URL.
alter table steadfetch.evidence add request_url text;

-- { service, cause } while the worker waits for Redis or Postgres.
alter table steadfetch.workers add outage json;

-- Claims that a `cancel` ended, whose requests may have been in flight. `host` is the pattern that it was given.
create table steadfetch.cancelled_claims (
  ticket bigint primary key,
  run int not null,
  seq int not null,
  step int not null,
  host text
);
create index on steadfetch.cancelled_claims (run, seq);
