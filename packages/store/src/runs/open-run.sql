-- Gives a run to another queue. Live workers of the old one hand back what they hold; the rest is taken back here.
create or replace function steadfetch.move_to_queue(_run int, _queue text) returns void language plpgsql as $$
begin
  perform steadfetch.lock_ledger();
  update steadfetch.runs set queue = _queue, next_queue = null where id = _run and queue <> _queue;
  if not found then return; end if;
  perform steadfetch.announce(_run);
  perform steadfetch.release(array(select ticket from steadfetch.open_claims c
    where run = _run and not exists (select from steadfetch.live_workers where queue = c.queue)));
  update steadfetch.deliveries set state = 'waiting', ticket = default where run = _run and state = 'queued';
  delete from steadfetch.waits where run = _run and lane <> 0;
  perform steadfetch.wake_run(_run);
end $$;

-- Makes or finds a run, and takes a producer's lease on it. `_own` gives it a queue of its own; otherwise it goes to
-- `_fleet`, at once or when the `fetch` that is working on it has ended.
create or replace function steadfetch.open_run(_name text, _policy json, _options jsonb, _own boolean, _fleet text, _producer text)
returns int language plpgsql as $$
declare
  r steadfetch.runs;
begin
  perform steadfetch.lock_ledger();
  -- The producer has checked this too, but a prune may have begun since.
  if exists (select from steadfetch.runs where name in (_name, _options ->> 'since') and pruning) then
    raise 'the run, or the one that it is compared with, is being pruned; try again when that has ended';
  end if;
  select * into r from steadfetch.runs where name = _name;
  if not found then
    insert into steadfetch.runs (name, queue, state) values (_name, _fleet, 'done') returning * into r;
    perform steadfetch.reopen_run(r.id);
  end if;
  insert into steadfetch.producers values (_producer, r.id, now() + interval '10 seconds');
  update steadfetch.runs set options = options || _options where id = r.id;
  if _policy is not null then perform steadfetch.apply_policy(r.id, _policy); end if;
  perform steadfetch.copy_policy_keys(r.id);
  perform steadfetch.announce(r.id);
  if _own then
    perform steadfetch.move_to_queue(r.id, 'steadfetch-run-' || r.id);
    perform steadfetch.change_state(r.id, '{blocked}', 'running');
  elsif not exists (select from steadfetch.live_workers where queue = r.queue) then
    perform steadfetch.move_to_queue(r.id, _fleet);
  end if;
  update steadfetch.runs set next_queue = case when not _own then nullif(_fleet, queue) end where id = r.id;
  return r.id;
end $$;

-- Ends a producer's lease. Unless it read its `_whole` input, its row stays, so that the run's sessions are kept for the
-- rest of the input. A run that never got a URL is removed.
create or replace function steadfetch.close_producer(_producer text, _whole boolean) returns void language plpgsql as $$
declare
  _run int;
begin
  perform steadfetch.lock_ledger();
  update steadfetch.producers set until = now() - interval '1 second' where id = _producer returning run into _run;
  delete from steadfetch.producers where run = _run and until <= now()
    and (_whole or (select total from steadfetch.runs where id = _run) = 0);
  if exists (select from steadfetch.producers where run = _run and until > now()) then return; end if;
  delete from steadfetch.runs where id = _run and total = 0;
  if found then
    delete from steadfetch.route_spend where run = _run;
    delete from steadfetch.crawls where run = _run;
    while steadfetch.release_copies(_run, 10000) loop end loop;
  end if;
  update steadfetch.sessions set state = null where _whole and run = _run and head is null and state is not null;
  perform steadfetch.finish_or_block(array[_run]);
end $$;
