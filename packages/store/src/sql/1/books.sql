-- Counters, windows and runs' states change under one lock, "the books", so they are exact. Every transaction is a
-- single call, so a frozen client holds nothing. Locks are taken in this order: one's own claims, a run's intake, the
-- books. Whoever has the books takes others' claims only with SKIP LOCKED.
--
-- Rows of large tables are found in a lateral subquery and changed by ctid. That leaves the planner one plan, an index
-- probe for each row, also on a table that has no statistics or has grown a thousandfold since they were taken.

create function steadfetch.lock_books() returns void language sql as $$
  select pg_advisory_xact_lock(hashtext('steadfetch.books'), 0)
$$;

create function steadfetch.lock_intake(_run int) returns void language sql as $$
  select pg_advisory_xact_lock(hashtext('steadfetch.intake'), _run)
$$;

-- A place in a backlog, lowest first: by priority, then retries before fresh URLs.
create function steadfetch.rank(_priority int, _retry boolean) returns bigint language sql immutable as $$
  select -(_priority::bigint * 2 + _retry::int)
$$;

create function steadfetch.last_rank() returns bigint language sql immutable as $$ select 1::bigint << 32 $$;

create function steadfetch.ms(_time timestamptz) returns float8 language sql stable as $$
  select date_part('epoch', _time) * 1000
$$;

-- Tells the workers to read the controls again, and with them this run, if one is named.
create function steadfetch.announce(_run int) returns void language sql as $$
  with next as (update steadfetch.fleet set version = version + 1 returning version)
  update steadfetch.runs set version = next.version from next where id = _run
$$;

create function steadfetch.notify(_run int, _event text) returns void language sql as $$
  with run as (
    update steadfetch.runs set delivering = delivering + 1, closed_at = null where id = _run and notifies returning id)
  insert into steadfetch.deliveries (run, event) select id, _event from run
$$;

create function steadfetch.set_state(_run int, _state text, _reason text) returns void language plpgsql as $$
begin
  update steadfetch.runs set state = _state, blocked_reason = _reason, closed_at = null, ticked_at = clock_timestamp() where id = _run;
  perform steadfetch.announce(_run);
  if _state in ('done', 'blocked') then perform steadfetch.notify(_run, _state); end if;
  if _state in ('done', 'cancelled') then
    update steadfetch.sessions set state = null where run = _run and state is not null
      and (_state = 'cancelled' or not exists (select from steadfetch.producers where run = _run));
    delete from steadfetch.waits where run = _run and lane <> 0;
  end if;
end $$;

-- Ends the runs that are finished, and blocks those that have reached a budget.
create function steadfetch.settle(_runs int[]) returns void language plpgsql as $$
declare
  r record;
  spent text;
begin
  for r in select id, state, budget, delivering, requests, bytes, cost, clock_ms, total - ok - failed - skipped as pending
    from steadfetch.runs where id = any(_runs) and closed_at is null
  loop
    if r.pending > 0 then
      continue when r.state <> 'running' or r.budget = '{}';
      select format('budget.%s of %s is used up; raise it in the policy to go on', key, r.budget -> key) into spent
      from (values ('requests', r.requests), ('bytes', r.bytes), ('cost', r.cost), ('seconds', r.clock_ms / 1000)) b (key, used)
      where used >= (r.budget ->> key)::float8 limit 1;
      if found then perform steadfetch.set_state(r.id, 'blocked', spent); end if;
    elsif r.delivering = 0 and not exists (select from steadfetch.producers where run = r.id and until > now()) then
      if r.state not in ('done', 'cancelled') then perform steadfetch.set_state(r.id, 'done', null); end if;
      update steadfetch.runs set closed_at = now() where id = r.id and delivering = 0;
    end if;
  end loop;
end $$;

-- Makes lanes candidates for the next claim.
create function steadfetch.stir(_lanes bigint[]) returns void language sql as $$
  update steadfetch.lanes set starved_at = now() where id = any(_lanes) and starved_at is null
$$;

-- Puts the next step of each idle session in its backlog. A session with none left ends, unless more may be coming:
-- from a producer at work, or from one that stopped in mid-list and will be run again.
create function steadfetch.advance(_sessions bigint[]) returns void language plpgsql as $$
declare
  s record;
  step record;
begin
  for s in select id, run, reached from steadfetch.sessions where id = any(_sessions) and head is null loop
    select seq, lane, priority into step from steadfetch.urls
    where session = s.id and seq >= s.reached and state = 'pending' order by seq limit 1;
    if found then
      insert into steadfetch.backlog values (step.lane, steadfetch.rank(step.priority, false), step.seq);
      update steadfetch.sessions set head = step.seq, reached = step.seq where id = s.id;
      perform steadfetch.stir(array[step.lane]);
    elsif not exists (select from steadfetch.producers where run = s.run) then
      update steadfetch.sessions set state = null where id = s.id;
    end if;
  end loop;
end $$;

-- What happened to one URL, as the counters see it. `state` is its result, if it got one; the numbers are differences.
create type steadfetch.change as (
  run int, seq int, lane bigint, session bigint, state text, deliver boolean,
  claimed int, queued int, requests int, bytes bigint, cost float8, host text, size int, witness boolean
);

-- Enters changes in the books. The caller holds them.
create function steadfetch.tally(_changes steadfetch.change[]) returns void language plpgsql as $$
declare
  deeper bigint[];
  delivering_runs int[];
  freed bigint[];
begin
  with sums as (
    select lane, count(state) as ended, sum(requests) as requests, sum(bytes) as bytes, sum(cost) as cost,
      max(seq) filter (where witness) as witness, max(host) as host, max(size) as size
    from unnest(_changes) group by lane
  ), changed as (
    update steadfetch.lanes l set pending = pending - s.ended, live = pending > s.ended,
      requests = l.requests + s.requests, bytes = l.bytes + s.bytes, cost = l.cost + s.cost,
      served_at = case when s.requests > 0 then clock_timestamp() else served_at end,
      witness = coalesce(s.witness, l.witness),
      size = case when s.host = l.host then coalesce(s.size, l.size) else l.size end
    from sums s, lateral (select ctid as tid from steadfetch.lanes where id = s.lane limit 1) found
    where l.ctid = found.tid returning l.id, l.pending, l.held
  )
  select array_agg(id) into deeper from changed where held > 0 and pending = held;

  if deeper is not null then
    with promoted as (delete from steadfetch.next_level where lane = any(deeper) returning *)
    insert into steadfetch.backlog select * from promoted;
    update steadfetch.lanes set held = 0, starved_at = coalesce(starved_at, now()) where id = any(deeper);
  end if;

  with sums as (
    select run, count(*) filter (where state = 'ok') as ok, count(*) filter (where state = 'failed') as failed,
      count(*) filter (where state = 'skipped') as skipped, count(state) as ended,
      count(*) filter (where state is null and requests > 0) as retried, count(state) filter (where deliver) as results,
      sum(claimed) as claimed, sum(queued) as queued, sum(requests) as requests, sum(bytes) as bytes, sum(cost) as cost
    from unnest(_changes) group by run
  ), charted as (
    insert into steadfetch.progress as p select run, date_trunc('second', now()), ok, failed, skipped, retried
    from sums where ended + retried > 0
    on conflict (run, at) do update set ok = p.ok + excluded.ok, failed = p.failed + excluded.failed,
      skipped = p.skipped + excluded.skipped, retried = p.retried + excluded.retried
  ), changed as (
    update steadfetch.runs r set ok = r.ok + s.ok, failed = r.failed + s.failed, skipped = r.skipped + s.skipped,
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
    select run, seq from unnest(_changes) where state is not null and deliver and run = any(delivering_runs);
  end if;

  with finished as (
    update steadfetch.sessions s set head = null
    from unnest(_changes) c, lateral (select ctid as tid from steadfetch.sessions where id = c.session and head = c.seq limit 1) found
    where c.state is not null and c.session is not null and s.ctid = found.tid returning s.id
  )
  select array_agg(id) into freed from finished;
  if freed is not null then perform steadfetch.advance(freed); end if;
end $$;

-- Bytes and cost that belong to no URL of the ledger, such as a sitemap's.
create function steadfetch.spend(_run int, _host text, _route text, _bytes bigint, _cost float8) returns void language sql as $$
  select steadfetch.lock_books();
  update steadfetch.runs set bytes = bytes + _bytes, cost = cost + _cost where id = _run;
  insert into steadfetch.route_spend as s values (_run, _route, 0, _bytes, _cost)
  on conflict (run, route) do update set bytes = s.bytes + _bytes, cost = s.cost + _cost;
  update steadfetch.lanes set bytes = bytes + _bytes, cost = cost + _cost where run = _run and host = _host;
$$;
