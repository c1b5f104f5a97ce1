-- Tells the workers to read the controls again, and with them this run, if one is named.
create or replace function steadfetch.announce(_run int) returns void language sql as $$
  with next as (update steadfetch.fleet set version = version + 1 returning version)
  update steadfetch.runs set version = next.version from next where id = _run
$$;

-- Queues an event for the run's `notify` webhook, if it has one.
create or replace function steadfetch.notify(_run int, _event text) returns void language sql as $$
  with run as (
    update steadfetch.runs set delivering = delivering + 1, closed_at = null where id = _run and notifies returning id)
  insert into steadfetch.deliveries (run, event) select id, _event from run
$$;

-- Gives a run a state. `_block` is { cause, route, reason }, for the state `blocked`. The caller holds the ledger lock.
create or replace function steadfetch.set_state(_run int, _state text, _block jsonb default null) returns void
language plpgsql as $$
begin
  update steadfetch.runs set state = _state, closed_at = null, clock_at = clock_timestamp(),
    blocked_cause = _block ->> 'cause', blocked_route = _block ->> 'route', blocked_reason = _block ->> 'reason'
  where id = _run;
  perform steadfetch.announce(_run);
  if _state in ('done', 'blocked') then perform steadfetch.notify(_run, _state); end if;
  if _state in ('done', 'cancelled') then
    update steadfetch.sessions set state = null where run = _run and state is not null
      and (_state = 'cancelled' or not exists (select from steadfetch.producers where run = _run));
    delete from steadfetch.waits where run = _run and lane <> 0;
  end if;
end $$;

-- Ends the runs that are finished, and blocks those that have reached a budget. The caller holds the ledger lock.
create or replace function steadfetch.finish_or_block(_runs int[]) returns void language plpgsql as $$
declare
  r record;
  spent text;
begin
  for r in select id, state, budget, delivering, archive_bytes, requests, bytes, cost, clock_ms, has_all_copies,
      steadfetch.unfinished(runs) as pending
    from steadfetch.runs where id = any(_runs) and closed_at is null
  loop
    if r.pending > 0 then
      continue when r.state <> 'running' or r.budget = '{}';
      select format('budget.%s of %s is used up; raise it in the policy to go on', key, r.budget -> key) into spent
      from (values ('requests', r.requests), ('bytes', r.bytes), ('cost', r.cost), ('seconds', r.clock_ms / 1000)) b (key, used)
      where used >= (r.budget ->> key)::float8 limit 1;
      if found then perform steadfetch.set_state(r.id, 'blocked', jsonb_build_object('cause', 'budget', 'reason', spent)); end if;
    elsif r.delivering = 0 and r.archive_bytes = 0
      and not exists (select from steadfetch.producers where run = r.id and until > now()) then
      if r.state not in ('done', 'cancelled') then
        continue when r.has_all_copies and steadfetch.add_rechecks(r.id);
        perform steadfetch.set_state(r.id, 'done');
      end if;
      update steadfetch.runs set closed_at = now() where id = r.id and delivering = 0;
    end if;
  end loop;
end $$;

-- Lets a finished run go on, because it has work again.
create or replace function steadfetch.reopen_run(_run int) returns void language sql as $$
  select steadfetch.copy_policy_keys(id), steadfetch.set_state(id, case when exists (select from steadfetch.holds where kind = 'all') then 'paused' else 'running' end)
  from steadfetch.runs where id = _run and state in ('done', 'cancelled')
$$;

-- Lets a paused or blocked run go on. The hosts that it waited for are given their full time again.
create or replace function steadfetch.resume_run(_run int) returns void language plpgsql as $$
begin
  perform steadfetch.set_state(_run, 'running');
  update steadfetch.lanes l set since = now()
  where run = _run and live and not exists (select from steadfetch.starved_lanes where lane = l.id offset 0);
  perform steadfetch.wake_run(_run);
  perform steadfetch.recheck_waits();
  perform steadfetch.finish_or_block(array[_run]);
end $$;

-- Blocks a run, unless it has changed since version `_seen`: an operator may have mended the cause and resumed it while
-- the job that found it was on its way. The cause `deliver` replaces any other, because it also holds deliveries back.
create or replace function steadfetch.block_run(_run int, _seen int, _block jsonb) returns boolean language plpgsql as $$
begin
  perform steadfetch.lock_ledger();
  perform steadfetch.set_state(id, 'blocked', _block) from steadfetch.runs
  where id = _run and version <= _seen and (state = 'running' or (state = 'blocked' and _block ->> 'cause' = 'deliver'));
  return found;
end $$;

-- Moves runs between states: one, or all that are open. Returns the names of those that moved.
create or replace function steadfetch.change_state(_run int, _from text[], _to text) returns text[] language plpgsql as $$
declare
  r record;
  moved text[] := '{}';
begin
  perform steadfetch.lock_ledger();
  for r in select id, name from steadfetch.runs where closed_at is null and id = coalesce(_run, id) and state = any(_from) loop
    if _to = 'running' then perform steadfetch.resume_run(r.id);
    else perform steadfetch.set_state(r.id, _to);
    end if;
    if _to = 'cancelled' then delete from steadfetch.producers where run = r.id; end if;
    moved := moved || r.name;
  end loop;
  return moved;
end $$;
