-- Adds changes to the counters of lanes and runs, queues their deliveries and advances their sessions. The caller holds
-- the ledger lock.
create or replace function steadfetch.update_counters(_changes steadfetch.change[]) returns void language plpgsql as $$
declare
  delivering_runs int[];
  freed bigint[];
begin
  with sums as (
    select lane, count(state) as ended, sum(requests) as requests, sum(bytes) as bytes, sum(cost) as cost,
      max(seq) filter (where good_probe) as last_ok_seq, max(host) as host, max(size) as size
    from unnest(_changes) group by lane
  )
  update steadfetch.lanes l set pending = pending - s.ended, live = pending > s.ended,
    requests = l.requests + s.requests, bytes = l.bytes + s.bytes, cost = l.cost + s.cost,
    served_at = case when s.requests > 0 then clock_timestamp() else served_at end,
    last_ok_seq = coalesce(s.last_ok_seq, l.last_ok_seq),
    size = case when s.host = l.host then coalesce(s.size, l.size) else l.size end
  from sums s, lateral (select ctid as tid from steadfetch.lanes where id = s.lane limit 1) found
  where l.ctid = found.tid;

  with sums as (
    select run, count(*) filter (where state = 'ok' and seq > 0) as ok, count(*) filter (where state = 'failed' and seq > 0) as failed,
      count(*) filter (where state = 'skipped' and seq > 0) as skipped, count(*) filter (where state = 'refetched') as refetched,
      count(state) as ended, count(state) filter (where seq < 0) as checked,
      count(*) filter (where state is null and requests > 0) as retried, count(state) filter (where deliver and seq > 0) as results,
      sum(claimed) as claimed, sum(queued) as queued, sum(requests) as requests, sum(bytes) as bytes, sum(cost) as cost
    from unnest(_changes) group by run
  ), charted as (
    insert into steadfetch.progress as p select run, date_trunc('second', now()), ok, failed, skipped, retried
    from sums where ended + retried > 0
    on conflict (run, at) do update set ok = p.ok + excluded.ok, failed = p.failed + excluded.failed,
      skipped = p.skipped + excluded.skipped, retried = p.retried + excluded.retried
  ), changed as (
    update steadfetch.runs r set ok = r.ok + s.ok, failed = r.failed + s.failed, skipped = r.skipped + s.skipped,
      refetching = refetching - s.refetched, checks_pending = checks_pending - s.checked,
      claimed = r.claimed + s.claimed, queued = r.queued + s.queued,
      requests = r.requests + s.requests, bytes = r.bytes + s.bytes, cost = r.cost + s.cost,
      delivering = delivering + s.results * delivers::int,
      progress_at = case when s.ended > 0 then now() else progress_at end,
      progress_ms = case when s.ended > 0 then clock_ms else progress_ms end
    from sums s, lateral (select ctid as tid from steadfetch.runs where id = s.run limit 1) found
    where r.ctid = found.tid returning r.id, r.delivers
  )
  select array_agg(id) into delivering_runs from changed where delivers;

  if delivering_runs is not null then
    insert into steadfetch.deliveries (run, seq)
    select run, seq from unnest(_changes) where state is not null and deliver and seq > 0 and run = any(delivering_runs);
  end if;

  if not exists (select from unnest(_changes) where session is not null) then return; end if;
  with finished as (
    update steadfetch.sessions s set head = null
    from unnest(_changes) c, lateral (select ctid as tid from steadfetch.sessions where id = c.session and head = c.seq limit 1) found
    where c.state is not null and c.session is not null and s.ctid = found.tid returning s.id
  )
  select array_agg(id) into freed from finished;
  if freed is not null then perform steadfetch.advance_sessions(freed); end if;
end $$;

-- Counts bytes and cost that belong to no URL of the ledger, such as a sitemap's.
create or replace function steadfetch.spend(_run int, _host text, _route text, _bytes bigint, _cost float8) returns void language sql as $$
  select steadfetch.lock_ledger();
  update steadfetch.runs set bytes = bytes + _bytes, cost = cost + _cost where id = _run;
  insert into steadfetch.route_spend as s values (_run, _route, 0, _bytes, _cost)
  on conflict (run, route) do update set bytes = s.bytes + _bytes, cost = s.cost + _cost;
  update steadfetch.lanes set bytes = bytes + _bytes, cost = cost + _cost where run = _run and host = _host;
$$;
