-- The running runs that have a worker.
create or replace function steadfetch.active_runs() returns int[] language plpgsql stable as $$
begin
  return (select array_agg(id) from steadfetch.runs where closed_at is null and state = 'running'
    and queue in (select queue from steadfetch.live_workers));
end $$;

-- The other active runs that have URLs pending on a host or behind its gate.
create or replace function steadfetch.other_runs(_run int, _host text, _gate text, _active int[]) returns int[] language plpgsql stable as $$
begin
  return (select array_agg(distinct run) from (
    (select run from steadfetch.lanes where gate = _gate and live limit 256)
    union all (select run from steadfetch.lanes where gate = _host and live limit 256)
    union all (select run from steadfetch.lanes where host = _host and live and gate <> host limit 256)) o
  where run <> _run and run = any(_active));
end $$;

-- The jobs for new claims, as `UrlJob`s. A job holds no header, body or cookie: where there are any, it is `detailed`, and
-- the worker reads the ledger.
create or replace function steadfetch.jobs(_claimed steadfetch.claimed) returns json language plpgsql stable as $$
declare
  active int[] := steadfetch.active_runs();
  all_queued bigint;
  comparing int[];
  copies jsonb;
begin
  select sum(queued), array_agg(id) filter (where steadfetch.has_copies(runs)) into all_queued, comparing
  from steadfetch.runs where closed_at is null and queue = _claimed.queue;
  if comparing is not null then
    select steadfetch.earlier_pages(array_agg(run), array_agg(seq)) into copies from unnest(_claimed.claims) where run = any(comparing);
  end if;
  return (
    with of_runs as materialized (
      select run,
        -- The queue is first in, first out, so a run with a few jobs would wait behind all those of a large one.
        (select queued * 20 < all_queued from steadfetch.runs where id = run limit 1) as is_small
      from (select distinct run from unnest(_claimed.claims)) c
    ), of_lanes as materialized (
      select c.lane, l.host, steadfetch.ms(l.since)::bigint as since, steadfetch.ms(l.released_at)::bigint as released, r.is_small,
        case when active <> array[c.run] then steadfetch.other_runs(c.run, l.host, l.gate, active) end as other_runs
      from (select distinct run, lane from unnest(_claimed.claims)) c
      join of_runs r using (run),
        lateral (select host, gate, since, released_at from steadfetch.lanes where id = c.lane limit 1) l
    )
    select json_agg(json_strip_nulls(to_json(job)) order by c.ticket)
    from unnest(_claimed.claims) c
    join of_lanes l using (lane),
      lateral (
        select url, kind, priority, is_retry,
          session is not null or request is not null or checkpoint is not null or attempts > 0 as has_more
        from steadfetch.urls where run = c.run and seq = c.seq limit 1) u,
      lateral (select copies -> (c.run || ':' || c.seq) as page offset 0) earlier,
      -- A URL that a redirect led to may hold a token, so it is in no job.
      lateral (select u.has_more or earlier.page -> 'final_url' is not null as detailed offset 0) d,
      lateral (select (_claimed.probes ->> c.ticket::text)::boolean as last_ok) probe,
      lateral (
        select u.url, c.ticket, c.run, c.seq, _claimed.version, l.host, l.since, l.released, l.other_runs as "otherRuns",
          nullif(u.kind, 'page') as kind,
          nullif(d.detailed, false) as detailed,
          nullif(u.is_retry, false) as retry,
          nullif(u.priority > 0 or l.is_small, false) as urgent,
          nullif(probe.last_ok is not null, false) as probe,
          case when probe.last_ok is not null then steadfetch.probe_url(c, probe.last_ok) end as "probeUrl",
          case when not d.detailed then earlier.page end as earlier
        offset 0) job);
end $$;

-- What was claimed as `Work`, which also says in how many milliseconds to ask again. It needs no lock.
create or replace function steadfetch.work_of(_claimed steadfetch.claimed) returns json language plpgsql as $$
declare
  runs record;
begin
  select sum(queued) as queued, array_agg(id) filter (
      where archive_bytes > 0 and (archive_bytes >= steadfetch.archive_file_bytes() or steadfetch.archive_is_due(r))) as to_archive
  into runs from steadfetch.runs r where closed_at is null and queue = _claimed.queue;
  return json_build_object(
    'queue', _claimed.queue,
    'jobs', coalesce(case when _claimed.claims is not null then steadfetch.jobs(_claimed) end, '[]'),
    'congested', coalesce(runs.queued > (select sum(slots) from steadfetch.live_workers where queue = _claimed.queue), true),
    'deliveries', _claimed.deliveries,
    'toArchive', coalesce(runs.to_archive, '{}'),
    'wakeMs', (select steadfetch.ms(min(wake_at)) - steadfetch.ms(clock_timestamp())
      from steadfetch.waits where queue = _claimed.queue and wake_at < 'infinity'));
end $$;
