-- What `claim` has handed out. `probes` says by ticket whether a breaker's probe may request the last URL that worked.
-- `version` is that of the controls at the time.
create type steadfetch.claimed as (queue text, claims steadfetch.claims[], probes jsonb, deliveries json, version int);

-- All claims. Unlike the table, it is read without a walk over the dead rows that an open snapshot keeps.
create or replace view steadfetch.open_claims as
select * from steadfetch.claims where due_at is null and not cancelled and ticket >= (select last_value from steadfetch.oldest_ticket)
union all
select * from steadfetch.claims where due_at is not null or cancelled;

-- How many more jobs each running run of a queue may have, by run id. The queue holds what its workers have slots
-- for. A run may use what is free, and always its equal share, but no more than its budget has left. That is exact
-- for requests, and estimated from the mean so far for cost and bytes. A run whose archive is far behind gets none.
create or replace function steadfetch.capacity(_queue text) returns jsonb language plpgsql stable as $$
declare
  cap int := (select greatest(32, sum(slots)) from steadfetch.live_workers where queue = _queue);
begin
  return (select coalesce(jsonb_object_agg(id, greatest(room, 0)), '{}') from (
    select id, least(
      greatest(cap - sum(queued) over (), greatest(cap / count(*) over (), 4) - queued),
      case when steadfetch.archive_is_behind(archive_bytes) then 0 end,
      (budget ->> 'requests')::numeric::bigint - requests - claimed,
      ceil(least(((budget ->> 'cost')::float8 - cost) / nullif(cost, 0), ((budget ->> 'bytes')::float8 - bytes) / nullif(bytes, 0))
        * nullif(requests, 0) * 0.999999) - queued)::bigint as room -- just under 1, so that rounding never adds a job
    from steadfetch.runs where closed_at is null and queue = _queue and state = 'running') r);
end $$;

-- Hands out what a queue can take now. The caller holds the ledger lock, and gives the result to `work_of`.
create or replace function steadfetch.claim(_queue text, _gates text[]) returns steadfetch.claimed language plpgsql as $$
declare
  capacity jsonb := steadfetch.capacity(_queue);
  -- Waits that end together are woken together, so that their runs compete fairly.
  soon timestamptz := clock_timestamp() + interval '20 milliseconds';
  wait steadfetch.waits;
  probe steadfetch.claims;
  issued steadfetch.claims[];
  probes jsonb := '{}';
begin
  for wait in delete from steadfetch.waits where queue = _queue and wake_at <= soon returning * loop
    probe := null;
    if wait.probe is not null and (capacity ->> wait.run::text)::int > 0
      and not exists (select from steadfetch.waits where gate = wait.gate and queue = _queue and lane = 0)
    then probe := steadfetch.claim_probe(wait); end if;
    if probe.ticket is null then
      _gates := _gates || wait.gate;
    else
      issued := issued || probe;
      probes := probes || jsonb_build_object(probe.ticket, wait.probe_last_ok);
      capacity := capacity || jsonb_build_object(wait.run, (capacity ->> wait.run::text)::int - 1);
      -- The probe's commit ends or renews the wait. This time is for a probe that is lost.
      wait.wake_at := soon + interval '5 seconds';
      insert into steadfetch.waits select wait.*;
    end if;
  end loop;

  issued := issued || steadfetch.fill_windows(_queue, _gates, capacity);
  update steadfetch.runs r set claimed = claimed + n, queued = queued + n
  from (select run, count(*) as n from unnest(issued) group by run) c,
    lateral (select ctid as tid from steadfetch.runs where id = c.run limit 1) found
  where r.ctid = found.tid;
  return (_queue, issued, probes, steadfetch.claim_deliveries(_queue), (select version from steadfetch.fleet))::steadfetch.claimed;
end $$;

-- Advances the clocks of a queue's runs, and ends or blocks them. The caller holds the ledger lock.
create or replace function steadfetch.advance_clocks(_queue text) returns void language plpgsql as $$
begin
  -- Waiting for the archive counts towards no deadline, but it does count towards the report of a stall.
  update steadfetch.runs r set clock_at = clock_timestamp(), clock_ms = steadfetch.clock_of(r),
    progress_ms = progress_ms - case when steadfetch.archive_is_behind(archive_bytes) then steadfetch.clock_step(r) else 0 end
  where closed_at is null and queue = _queue and state = 'running';
  perform steadfetch.finish_or_block(array(select id from steadfetch.runs where closed_at is null and queue = _queue));
end $$;

-- What a worker with nothing to commit calls, after each heartbeat and when a wait ends.
create or replace procedure steadfetch.refill(_queue text, inout value json default null) language plpgsql as $$
declare
  claimed steadfetch.claimed;
begin
  call steadfetch.begin_unflushed();
  perform steadfetch.lock_ledger();
  perform steadfetch.advance_clocks(_queue);
  claimed := steadfetch.claim(_queue, '{}');
  commit;
  if claimed.claims is not null or claimed.deliveries::text <> '[]' then perform steadfetch.flush_at_commit(); end if;
  value := steadfetch.work_of(claimed);
end $$;
