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

-- The jobs for new claims. A job holds no header, body or cookie: where there are any, the worker reads the ledger.
create or replace function steadfetch.jobs(_claims steadfetch.claims[], _probes jsonb) returns json language plpgsql stable as $$
declare
  controls int := (select version from steadfetch.fleet);
  active int[] := steadfetch.active_runs();
begin
  return (
    select json_agg(case when num_nonnulls(released, detailed, urgent, probe, "otherRuns") = 0 then to_json(required)
      else jsonb_strip_nulls(to_jsonb(required) || to_jsonb(optional))::json end)
    from unnest(_claims) c,
      lateral (select url, priority, session is not null or request is not null or checkpoint is not null as has_more,
          checkpoint is not null as is_retry
        from steadfetch.urls where run = c.run and seq = c.seq limit 1) u,
      lateral (select host, since, released_at, last_ok_seq, session from steadfetch.lanes where id = c.lane limit 1) l,
      lateral (select u.url, c.ticket, c.run, c.seq, controls as version, l.host, steadfetch.ms(l.since)::bigint as since) required,
      lateral (select steadfetch.ms(l.released_at)::bigint as released, nullif(u.has_more, false) as detailed,
        nullif(u.is_retry, false) as retry,
        nullif(u.priority > 0, false) as urgent, nullif(_probes ? c.ticket::text, false) as probe,
        case when _probes ? c.ticket::text then steadfetch.probe_url(c, l.last_ok_seq, l.session, (_probes ->> c.ticket::text)::boolean) end as "probeUrl",
        case when active <> array[c.run] then steadfetch.other_runs(c.run, l.host, c.gate, active) end as "otherRuns" offset 0) optional);
end $$;
