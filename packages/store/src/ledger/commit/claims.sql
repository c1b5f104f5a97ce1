-- The part of a commit that is the same for every verb: the claim, and what its job has spent.

-- What a worker says of a claim. `step` is how many commits the claim has had, so that one which is sent twice is applied
-- once. `counted` adds one to the run's requests. `size` is its lane's new window. `good_probe` says that a breaker's probe
-- may ask for this URL again, and `was_probe` that the wait which let this job out is over. `needs_intake` is set where the
-- commit may add a URL or a lane, or reopen a URL.
create type steadfetch.claim_report as (
  ticket bigint, step int, run int, seq int, cancelled boolean, verb text, backoff_ms float8, counted boolean,
  route text, bytes bigint, cost float8, size int, good_probe boolean, was_probe boolean, needs_intake boolean
);

create type steadfetch.held_claim as (
  report steadfetch.claim_report, run int, seq int, lane bigint, gate text, queue text, was_queued boolean, cancelled_hosts text
);

-- Locks the claims of a commit. `conflicts` lists those that are not as their reports expect, or is null.
create or replace function steadfetch.hold_claims(_claims json, out held steadfetch.held_claim[], out conflicts json)
language plpgsql as $$
begin
  select array_agg((r, c.run, c.seq, c.lane, c.gate, c.queue, c.due_at is null, c.cancelled_hosts)::steadfetch.held_claim),
    json_agg(json_build_object('ticket', (r).ticket, 'type', case when c.cancelled then 'cancelled' else 'stale' end))
      filter (where c.cancelled is distinct from ((r).cancelled is true))
  into held, conflicts
  from (select r from json_populate_recordset(null::steadfetch.claim_report, _claims) r order by ticket) sorted
  left join lateral (
    select * from steadfetch.claims where ticket = (r).ticket and step = (r).step limit 1 for update) c on true;
end $$;

-- A link may change the depth of any URL of a crawl, so a crawl's rows are written only under its intake lock.
create or replace function steadfetch.lock_intakes(_held steadfetch.held_claim[]) returns void language plpgsql as $$
begin
  perform steadfetch.lock_intake(run) from (
    select run from unnest(_held) h group by run
    having bool_or((report).needs_intake) or exists (select from steadfetch.crawls where run = h.run)
    order by run) r;
end $$;

-- Whether the claim outlasts its commit. After `retry` its job is delayed, and after `send` it goes on.
create or replace function steadfetch.keeps_claim(_verb text) returns boolean language sql immutable as $$
  select _verb in ('retry', 'send')
$$;

create or replace function steadfetch.settle_claims(_held steadfetch.held_claim[]) returns void language plpgsql as $$
begin
  with kept as (
    update steadfetch.claims c set step = c.step + 1, due_at = coalesce(now() + (report).backoff_ms * interval '1 ms', c.due_at)
    from unnest(_held) h, lateral (select ctid as tid from steadfetch.claims where ticket = (report).ticket limit 1) found
    where steadfetch.keeps_claim((report).verb) and c.ctid = found.tid
  )
  delete from steadfetch.claims
  where ticket = any(array(select (report).ticket from unnest(_held) where not steadfetch.keeps_claim((report).verb)));
end $$;

-- Counts a commit, and ends or blocks its runs. The caller holds the ledger lock.
create or replace function steadfetch.count_commits(_held steadfetch.held_claim[], _changes steadfetch.url_change[]) returns void
language plpgsql as $$
declare
  run_ids int[] := array(select distinct run from unnest(_held));
  run_over record;
begin
  perform steadfetch.count_route_spend(run, route, count(*) filter (where counted), sum(bytes)::bigint, sum(cost))
  from (select (report).* from unnest(_held)) r where route is not null group by run, route;
  perform steadfetch.update_counters(_changes, array(
    select (run, lane,
      -- A cancelled claim has left the counters already.
      -(cancelled is not true and not steadfetch.keeps_claim(verb))::int,
      -(cancelled is not true and was_queued and verb <> 'send')::int,
      counted::int, (counted and verb in ('retry', 'wait', 'restart'))::int,
      bytes, cost, size, case when good_probe then seq end)::steadfetch.claim_change
    from (select (report).*, lane, was_queued from unnest(_held)) r));

  -- Each claim stands for one request of a budget, so a retry that the budget has no room for gives its claim up.
  for run_over in select id, requests + claimed - (budget ->> 'requests')::numeric::bigint as excess from steadfetch.runs
    where id = any(array(select run from unnest(_held) where (report).verb = 'retry')) and requests + claimed > (budget ->> 'requests')::numeric
  loop
    perform steadfetch.release(array(
      select (report).ticket from unnest(_held) where run = run_over.id and (report).verb = 'retry' limit run_over.excess));
  end loop;
  perform steadfetch.finish_or_block(run_ids);
end $$;
