-- Ends the waits that a change of the controls may have made wrong. The workers find out anew.
create function steadfetch.reconsider() returns void language sql as $$
  update steadfetch.lanes set released_at = now() where id = any(array(select lane from steadfetch.waits where until is null));
  update steadfetch.waits set wake_at = now() where cause in ('paused', 'rate', 'route', 'robots')
$$;

-- Copies the top-level keys that SQL acts on into open runs: the run's own, else the fleet's.
create function steadfetch.inherit(_run int) returns void language sql as $$
  update steadfetch.runs r set budget = jsonb_strip_nulls(coalesce(r.policy -> 'budget', f.policy -> 'budget', '{}')::jsonb),
    delivers = coalesce(json_typeof(coalesce(r.policy -> 'deliver', f.policy -> 'deliver')) = 'object', false),
    notifies = coalesce(json_typeof(coalesce(r.policy -> 'notify', f.policy -> 'notify')) = 'object', false)
  from steadfetch.fleet f where _run is null or r.id = _run
$$;

-- Lets a paused or blocked run go on. The hosts that it waited for are given their full time again.
create function steadfetch.restart_run(_run int) returns void language plpgsql as $$
begin
  perform steadfetch.set_state(_run, 'running', null);
  update steadfetch.lanes set starved_at = now(), since = now() where run = _run and live and starved_at is null;
  perform steadfetch.reconsider();
  perform steadfetch.settle(array[_run]);
end $$;

-- Blocks a run, unless it has changed since version `_seen`: an operator may have mended the cause and resumed it while
-- the job that found it was on its way. A block for want of a delivery's variable replaces any other.
create function steadfetch.block(_run int, _seen int, _reason text) returns boolean language plpgsql as $$
begin
  perform steadfetch.lock_books();
  perform steadfetch.set_state(id, 'blocked', _reason) from steadfetch.runs
  where id = _run and version <= _seen and (state = 'running' or (state = 'blocked' and _reason like 'deliver%'));
  return found;
end $$;

-- Moves runs between states: one, or all that are open. Returns the names of those that moved.
create function steadfetch.steer(_run int, _from text[], _to text) returns text[] language plpgsql as $$
declare
  r record;
  moved text[] := '{}';
begin
  perform steadfetch.lock_books();
  for r in select id, name from steadfetch.runs where closed_at is null and id = coalesce(_run, id) and state = any(_from) loop
    if _to = 'running' then perform steadfetch.restart_run(r.id);
    else perform steadfetch.set_state(r.id, _to, null);
    end if;
    if _to = 'cancelled' then delete from steadfetch.producers where run = r.id; end if;
    moved := moved || r.name;
  end loop;
  return moved;
end $$;

-- Returns whether anything changed.
create function steadfetch.hold(_kind text, _name text, _on boolean) returns boolean language plpgsql as $$
declare
  changed boolean;
begin
  perform steadfetch.lock_books();
  if _on then insert into steadfetch.holds values (_kind, _name) on conflict do nothing;
  else delete from steadfetch.holds where kind = _kind and name = _name;
  end if;
  changed := found;
  perform steadfetch.announce(null);
  perform steadfetch.reconsider();
  return changed;
end $$;

-- Replaces one run's policy, or the fleet's. A run that its budget had blocked goes on if the new one allows.
create function steadfetch.apply_policy(_run int, _policy json) returns void language plpgsql as $$
begin
  perform steadfetch.lock_books();
  if _run is null then update steadfetch.fleet set policy = _policy;
  else update steadfetch.runs set policy = _policy where id = _run;
  end if;
  perform steadfetch.inherit(_run);
  perform steadfetch.announce(_run);
  perform steadfetch.reconsider();
  perform steadfetch.restart_run(id) from steadfetch.runs
  where closed_at is null and id = coalesce(_run, id) and blocked_reason like 'budget.%';
end $$;

-- Gives a run to another queue. Live workers of the old one hand back what they hold; the rest is taken back here.
create function steadfetch.hand_over(_run int, _queue text) returns void language plpgsql as $$
begin
  perform steadfetch.lock_books();
  update steadfetch.runs set queue = _queue, heir = null where id = _run and queue <> _queue;
  if not found then return; end if;
  perform steadfetch.announce(_run);
  perform steadfetch.release(array(select ticket from steadfetch.claims c
    where run = _run and not exists (select from steadfetch.live_workers where queue = c.queue)));
  update steadfetch.deliveries set state = 'waiting', ticket = default where run = _run and state = 'queued';
  delete from steadfetch.waits where run = _run and lane <> 0;
  update steadfetch.lanes set starved_at = now() where run = _run and live and starved_at is null;
end $$;

-- Makes or finds a run, and takes a producer's lease on it. `_own` gives it a queue of its own; otherwise it goes to
-- `_fleet`, at once or when the `fetch` that is working on it has ended.
create function steadfetch.open_run(_name text, _policy json, _options jsonb, _own boolean, _fleet text, _producer text)
returns int language plpgsql as $$
declare
  r steadfetch.runs;
begin
  perform steadfetch.lock_books();
  select * into r from steadfetch.runs where name = _name;
  if not found then
    insert into steadfetch.runs (name, queue, state) values (_name, _fleet, 'done') returning * into r;
    perform steadfetch.revive(r.id);
  end if;
  insert into steadfetch.producers values (_producer, r.id, now() + interval '10 seconds');
  update steadfetch.runs set options = options || _options where id = r.id;
  if _policy is not null then perform steadfetch.apply_policy(r.id, _policy); end if;
  perform steadfetch.inherit(r.id);
  perform steadfetch.announce(r.id);
  if _own then
    perform steadfetch.hand_over(r.id, 'steadfetch-run-' || r.id);
    perform steadfetch.steer(r.id, '{blocked}', 'running');
  elsif not exists (select from steadfetch.live_workers where queue = r.queue) then
    perform steadfetch.hand_over(r.id, _fleet);
  end if;
  update steadfetch.runs set heir = case when not _own then nullif(_fleet, queue) end where id = r.id;
  return r.id;
end $$;

-- Ends a producer's lease. Unless it read its `_whole` input, its row stays, and keeps the run's sessions for the rest.
-- A run that never got a URL is removed.
create function steadfetch.close_producer(_producer text, _whole boolean) returns void language plpgsql as $$
declare
  _run int;
begin
  perform steadfetch.lock_books();
  update steadfetch.producers set until = now() - interval '1 second' where id = _producer returning run into _run;
  delete from steadfetch.producers where run = _run and until <= now()
    and (_whole or (select total from steadfetch.runs where id = _run) = 0);
  if exists (select from steadfetch.producers where run = _run and until > now()) then return; end if;
  delete from steadfetch.runs where id = _run and total = 0;
  if found then delete from steadfetch.route_spend where run = _run; end if;
  update steadfetch.sessions set state = null where _whole and run = _run and head is null and state is not null;
  perform steadfetch.settle(array[_run]);
end $$;

-- Brings lanes in line with a new policy: their gates, their windows, and whether their URLs share a session.
create function steadfetch.reshape(_run int, _lanes json) returns void language plpgsql as $$
declare
  s record;
  l steadfetch.lanes;
  shared bigint;
begin
  perform steadfetch.lock_intake(_run);
  perform steadfetch.lock_books();
  for s in select * from json_to_recordset(_lanes) as s (id bigint, gate text, size int, sticky boolean) loop
    select * into l from steadfetch.lanes where id = s.id;
    shared := case when s.sticky then l.session end;
    if s.gate <> l.gate then delete from steadfetch.waits where gate = l.gate and lane = l.id; end if;
    if s.sticky and l.session is null then
      insert into steadfetch.sessions (run) values (_run) returning id into shared;
      with listed as (
        delete from steadfetch.backlog b where lane = l.id
          and (select session from steadfetch.urls where run = _run and seq = b.seq) is null returning seq)
      update steadfetch.urls set session = shared where run = _run and seq = any(array(select seq from listed));
      perform steadfetch.advance(array[shared]);
    elsif not s.sticky and l.session is not null then
      with freed as (
        update steadfetch.urls set session = null where session = l.session and state = 'pending'
          and seq <> (select head from steadfetch.sessions where id = l.session) returning lane, priority, seq)
      insert into steadfetch.backlog select lane, steadfetch.rank(priority, false), seq from freed;
    end if;
    update steadfetch.lanes set gate = s.gate, size = s.size, session = shared,
      starved_at = case when live then coalesce(starved_at, now()) end
    where id = l.id;
  end loop;
end $$;
