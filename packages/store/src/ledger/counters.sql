-- The counters of lanes and runs. Every function here needs the ledger lock.

-- A URL that has gone from one state to another. A null state says that it has joined or left its lane.
create type steadfetch.url_change as (
  run int, seq int, lane bigint, session bigint, kind text, old_state text, new_state text, to_deliver boolean
);

-- What one claim adds to the counters. `claimed` counts claims, and `queued` those that are not backing off.
create type steadfetch.claim_change as (
  run int, lane bigint, claimed int, queued int, requests int, retried int, bytes bigint, cost float8, size int, last_ok_seq int
);

-- By how much a change moves the number of URLs that are in `_state`.
create or replace function steadfetch.gain(_state text, _old text, _new text) returns int language sql immutable as $$
  select (_new is not distinct from _state)::int - (_old is not distinct from _state)::int
$$;

-- The URLs and link checks of a run that have no result yet.
create or replace function steadfetch.unfinished(r steadfetch.runs) returns int language sql immutable as $$
  select r.total - r.ok - r.failed - r.skipped + r.checks_pending
$$;

create or replace function steadfetch.count_in_lanes(_urls steadfetch.url_change[], _claims steadfetch.claim_change[]) returns void
language plpgsql as $$
begin
  with sums as (
    select lane, sum(pending) as pending, sum(requests) as requests, sum(bytes) as bytes, sum(cost) as cost,
      max(size) as size, max(last_ok_seq) as last_ok_seq
    from (
      select lane, 0 as pending, requests, bytes, cost, size, last_ok_seq from unnest(_claims)
      union all
      select lane, steadfetch.gain('pending', old_state, new_state), 0, 0, 0, null, null from unnest(_urls)) changes
    group by lane
  ), counted as (
    update steadfetch.lane_counters c set
      pending = c.pending + s.pending,
      requests = c.requests + s.requests,
      bytes = c.bytes + s.bytes,
      cost = c.cost + s.cost,
      served_at = case when s.requests > 0 then clock_timestamp() else c.served_at end,
      size = coalesce(s.size, c.size),
      last_ok_seq = coalesce(s.last_ok_seq, c.last_ok_seq)
    from sums s, steadfetch.counters_of(s.lane) found
    where c.ctid = found.tid
    returning c.lane, c.pending > 0 as is_live, found.pending > 0 as was_live
  ), emptied as (
    delete from steadfetch.starved_lanes where lane = any(array(select lane from counted where was_live and not is_live))
  )
  update steadfetch.lanes l set live = is_live, since = case when is_live then now() else since end
  from counted c, lateral (
    select ctid as tid from steadfetch.lanes where is_live <> was_live and id = c.lane and live <> is_live limit 1) found
  where l.ctid = found.tid;
end $$;

-- Returns the runs that have results to deliver, or null.
create or replace function steadfetch.count_in_runs(_urls steadfetch.url_change[], _claims steadfetch.claim_change[]) returns int[]
language plpgsql as $$
declare
  delivering_runs int[];
begin
  with of_urls as (
    select run,
      sum(-steadfetch.gain(null, old_state, new_state)) filter (where kind = 'page') as total,
      sum(steadfetch.gain('ok', old_state, new_state)) filter (where kind = 'page') as ok,
      sum(steadfetch.gain('failed', old_state, new_state)) filter (where kind = 'page') as failed,
      sum(steadfetch.gain('skipped', old_state, new_state)) filter (where kind = 'page') as skipped,
      sum(-steadfetch.gain(null, old_state, new_state)) filter (where kind <> 'page') as checks,
      sum(steadfetch.gain('pending', old_state, new_state)) filter (where kind <> 'page') as checks_pending,
      count(*) filter (where new_state <> 'pending') as ended,
      count(*) filter (where to_deliver) as results
    from unnest(_urls) group by run
  ), of_claims as (
    select run, sum(claimed) as claimed, sum(queued) as queued, sum(requests) as requests, sum(retried) as retried,
      sum(bytes) as bytes, sum(cost) as cost
    from unnest(_claims) group by run
  ), sums as (
    select * from of_urls full join of_claims using (run)
  ), charted as (
    insert into steadfetch.progress as p
    select run, date_trunc('second', now()), greatest(ok, 0), greatest(failed, 0), greatest(skipped, 0), coalesce(retried, 0)
    from sums where ended > 0 or retried > 0
    on conflict (run, at) do update set
      ok = p.ok + excluded.ok,
      failed = p.failed + excluded.failed,
      skipped = p.skipped + excluded.skipped,
      retried = p.retried + excluded.retried
  ), counted as (
    update steadfetch.runs r set
      total = r.total + coalesce(s.total, 0),
      ok = r.ok + coalesce(s.ok, 0),
      failed = r.failed + coalesce(s.failed, 0),
      skipped = r.skipped + coalesce(s.skipped, 0),
      checks = r.checks + coalesce(s.checks, 0),
      checks_pending = r.checks_pending + coalesce(s.checks_pending, 0),
      delivering = r.delivering + coalesce(s.results, 0) * r.delivers::int,
      claimed = r.claimed + coalesce(s.claimed, 0),
      queued = r.queued + coalesce(s.queued, 0),
      requests = r.requests + coalesce(s.requests, 0),
      bytes = r.bytes + coalesce(s.bytes, 0),
      cost = r.cost + coalesce(s.cost, 0),
      progress_at = case when s.ended > 0 then now() else r.progress_at end,
      progress_ms = case when s.ended > 0 then r.clock_ms else r.progress_ms end,
      -- A page may arrive after its run was cancelled and closed, and it must still be delivered and archived.
      closed_at = case when s.ended > 0 then null else r.closed_at end
    from sums s, lateral (select ctid as tid from steadfetch.runs where id = s.run limit 1) found
    where r.ctid = found.tid
    returning r.id, r.delivers and s.results > 0 as has_results
  )
  select array_agg(id) into delivering_runs from counted where has_results;
  return delivering_runs;
end $$;

-- Counts changes, queues the results for `deliver`, and lets the sessions of URLs that have ended go on.
create or replace function steadfetch.update_counters(_urls steadfetch.url_change[], _claims steadfetch.claim_change[]) returns void
language plpgsql as $$
declare
  delivering_runs int[];
begin
  perform steadfetch.count_in_lanes(_urls, _claims);
  delivering_runs := steadfetch.count_in_runs(_urls, _claims);
  if delivering_runs is not null then
    insert into steadfetch.deliveries (run, seq) select run, seq from unnest(_urls) where to_deliver and run = any(delivering_runs);
  end if;
  perform steadfetch.finish_steps(array_agg(session), array_agg(seq))
  from unnest(_urls) where session is not null and new_state <> 'pending' having count(*) > 0;
end $$;

create or replace function steadfetch.count_route_spend(_run int, _route text, _requests bigint, _bytes bigint, _cost float8) returns void
language plpgsql as $$
begin
  insert into steadfetch.route_spend as s values (_run, _route, _requests, _bytes, _cost)
  on conflict (run, route) do update set requests = s.requests + _requests, bytes = s.bytes + _bytes, cost = s.cost + _cost;
end $$;

-- Counts bytes and cost that belong to no URL of the ledger, such as a sitemap's.
create or replace function steadfetch.spend(_run int, _host text, _route text, _bytes bigint, _cost float8) returns void
language plpgsql as $$
declare
  _lane bigint := (select id from steadfetch.lanes where run = _run and host = _host);
begin
  perform steadfetch.lock_ledger();
  perform steadfetch.count_route_spend(_run, _route, 0, _bytes, _cost);
  perform steadfetch.update_counters(null, array[(_run, _lane, 0, 0, 0, 0, _bytes, _cost, null, null)::steadfetch.claim_change]);
end $$;
