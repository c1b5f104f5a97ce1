-- Skips the pending URLs among the 2,000 after `_after`: all, or those that are of a host that the regular expression
-- `_host` matches, or were redirected to one. Returns how many. The ledger cannot know which claims have a request in
-- flight, so it notes them all for `commit_cancelled`.
create or replace function steadfetch.cancel_urls(_run int, _host text, _after int) returns int language plpgsql as $$
declare
  seqs int[];
  skipped_before int;
begin
  perform steadfetch.lock_ledger();
  -- A retry may have reopened the run since it was cancelled.
  select skipped into skipped_before from steadfetch.runs where id = _run and (_host is not null or state = 'cancelled');
  if not found then return 0; end if;
  seqs := array(
    select seq from steadfetch.urls u where run = _run and seq > _after and seq <= _after + 2000 and (state = 'pending' or refetch)
      and (_host is null or host ~ _host or (select host from steadfetch.lanes where id = u.lane) ~ _host));
  insert into steadfetch.cancelled_claims select ticket, run, seq, step, _host from steadfetch.claims
  where run = _run and seq = any(seqs) and seq > 0 for update skip locked;
  perform steadfetch.end_urls(_run, seqs, 'skipped', 'cancelled', null, null);
  return (select skipped - skipped_before from steadfetch.runs where id = _run);
end $$;

-- Stores the attempts that were in flight when their URLs were cancelled. A page or a final failure replaces the result
-- `cancelled`. Any other attempt leaves its evidence, and the URL stays cancelled.
create or replace procedure steadfetch.commit_cancelled(_entries json, _bodies bytea) language plpgsql as $$
declare
  c record;
  total_before int;
  reply json;
begin
  perform steadfetch.lock_intake(run) from (
    select distinct run from steadfetch.cancelled_claims
    where ticket = any(array(select id from json_to_recordset(_entries) e (id bigint))) order by run) r;
  perform steadfetch.lock_ledger();
  for c in select k.*, u.lane, e.entry from jsonb_array_elements(_entries::jsonb) e (entry),
      lateral (select * from steadfetch.cancelled_claims where ticket = (entry ->> 'id')::bigint limit 1) k,
      lateral (select lane from steadfetch.urls where run = k.run and seq = k.seq and reason = 'cancelled' limit 1) u
    where k.step = (entry ->> 'at_step')::int and (entry ? 'decision' or entry @> '{"counted": true}')
  loop
    -- Undo the cancel for this URL, so that the ordinary commit can store it.
    delete from steadfetch.cancelled_claims where ticket = c.ticket;
    update steadfetch.runs set skipped = skipped - 1, claimed = claimed + 1, queued = queued + 1, closed_at = null
    where id = c.run and not pruning returning total into total_before;
    continue when not found;
    update steadfetch.lanes set pending = pending + 1 where id = c.lane;
    insert into steadfetch.claims (ticket, lane, run, seq, step, gate, queue) values (c.ticket, c.lane, c.run, c.seq, c.step, '', '');
    c.entry := c.entry - '{session_state,wait,ends_wait}'::text[];
    if c.entry ->> 'next' not in ('ok', 'failed', 'skipped') then
      c.entry := c.entry || '{"next": "skipped", "reason": "cancelled"}';
    end if;
    call steadfetch.commit_entries('', json_build_array(c.entry), _bodies, reply);
    -- The page's links are cancelled as they would have been had it come a moment sooner.
    perform steadfetch.cancel_urls(id, c.host, after)
    from steadfetch.runs, generate_series(total_before, total - 1, 2000) after where id = c.run;
  end loop;
end $$;
