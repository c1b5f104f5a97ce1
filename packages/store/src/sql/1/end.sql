-- Gives pending URLs a result without a request. One that is being committed at this moment is left to its worker.
create function steadfetch.end_urls(_run int, _seqs int[], _state text, _reason text, _layer text, _error text)
returns int language plpgsql as $$
declare
  dropped jsonb;
  busy int[];
  changes steadfetch.change[];
begin
  perform steadfetch.lock_books();
  with gone as (
    delete from steadfetch.claims where ticket = any(array(
      select ticket from steadfetch.claims where run = _run and seq = any(_seqs) for update skip locked))
    returning seq, due_at)
  select coalesce(jsonb_object_agg(seq, due_at is null), '{}') into dropped from gone;
  busy := array(select seq from steadfetch.claims where run = _run);

  with ended as (
    update steadfetch.urls set state = _state, reason = _reason, memory = null,
      layer = coalesce(_layer, layer), error = coalesce(_error, error)
    where run = _run and seq = any(array(select unnest(_seqs) except select unnest(busy))) and state = 'pending'
    returning seq, lane, session, steadfetch.rank(priority, false) as rank
  ), unlisted as (
    delete from steadfetch.backlog where ctid = any(array(
      select tid from ended e, unnest(array[e.rank, e.rank - 1, steadfetch.last_rank()]) r (rank), lateral (
        select ctid as tid from steadfetch.backlog
        where lane = e.lane and rank = r.rank and seq = e.seq limit 1) found))
  ), unheld as (
    delete from steadfetch.next_level where ctid = any(array(
      select tid from ended e, lateral (
        select ctid as tid from steadfetch.next_level where lane = e.lane and rank = e.rank and seq = e.seq limit 1) found))
    returning lane
  ), counted as (
    update steadfetch.lanes l set held = held - h.n from (select lane, count(*) as n from unheld group by lane) h,
      lateral (select ctid as tid from steadfetch.lanes where id = h.lane limit 1) found
    where l.ctid = found.tid
  )
  select array_agg((_run, seq, lane, session, _state, _reason <> 'cancelled', -(dropped ? seq::text)::int,
    -coalesce((dropped ->> seq::text)::boolean::int, 0), 0, 0, 0, null, null, false)::steadfetch.change)
  into changes from ended;

  if changes is null then return 0; end if;
  perform steadfetch.tally(changes);
  perform steadfetch.settle(array[_run]);
  return cardinality(changes);
end $$;

-- Fails a batch of the URLs that wait for a host and begin with `_prefix`, and returns how many. URLs that are jobs
-- meet the same fate on their own, and stand for the rest among the queue's failed jobs.
create function steadfetch.abandon(_run int, _host text, _prefix text, _reason text, _layer text, _error text)
returns int language plpgsql as $$
declare
  _lane bigint := (select id from steadfetch.lanes where run = _run and host = _host);
  seqs int[];
  session_ids bigint[];
begin
  perform steadfetch.lock_books();
  select array_agg(seq), array_agg(session) filter (where session is not null) into seqs, session_ids from (
    select w.seq, u.session from (
      select seq from steadfetch.backlog where lane = _lane
      union all select seq from steadfetch.claims where lane = _lane and due_at > now()) w,
      lateral (select url, host, session from steadfetch.urls where run = _run and seq = w.seq limit 1) u
    where starts_with(u.url, _prefix) or u.host <> _host limit 2000) batch;
  seqs := seqs || array(select seq from steadfetch.urls
    where session = any(session_ids) and lane = _lane and state = 'pending' and starts_with(url, _prefix) limit 2000);
  delete from steadfetch.waits where gate = (select gate from steadfetch.lanes where id = _lane) and lane = _lane;
  perform steadfetch.stir(array[_lane]);
  return steadfetch.end_urls(_run, seqs, 'failed', _reason, _layer, _error);
end $$;

-- Skips the pending URLs among the 2,000 after `_after`: all, or those that are of one host or were redirected to it.
create function steadfetch.cancel_urls(_run int, _host text, _after int) returns int language plpgsql as $$
begin
  perform steadfetch.lock_books();
  -- A retry may have revived the run since it was cancelled.
  if _host is null and not exists (select from steadfetch.runs where id = _run and state = 'cancelled') then return 0; end if;
  return steadfetch.end_urls(_run, array(
    select seq from steadfetch.urls u where run = _run and seq > _after and seq <= _after + 2000 and state = 'pending'
      and (_host is null or steadfetch.host_matches(host, _host)
        or steadfetch.host_matches((select host from steadfetch.lanes where id = u.lane), _host))), 'skipped', 'cancelled', null, null);
end $$;

-- Gives finished URLs a fresh budget, and returns how many. A session that has ended cannot go on in
-- its middle, so it begins again from its first step, unless that would repeat a request that is not a GET.
create function steadfetch.retry(_run int, _seqs int[]) returns int language plpgsql as $$
declare
  ended bigint[];
  lane_ids bigint[];
  reopened int;
begin
  perform steadfetch.lock_books();
  select array_agg(seq), array_agg(distinct lane), array_agg(distinct session) into _seqs, lane_ids, ended
  from steadfetch.urls where run = _run and seq = any(_seqs) and reason is not null;
  if _seqs is null then return 0; end if;
  with idle as (
    update steadfetch.sessions set state = null where id = any(ended) and head is null and name is not null returning id)
  select array_agg(id) into ended from idle i
  where not exists (select from steadfetch.urls where session = i.id and state = 'ok' and request::text like '{"method":%');

  perform steadfetch.revive(_run);
  reopened := steadfetch.reopen(_run, _seqs || array(select seq from steadfetch.urls where session = any(ended) and state = 'ok'));
  update steadfetch.lanes set since = now() where id = any(lane_ids);
  update steadfetch.waits set wake_at = now() where run = _run and lane = any(lane_ids);
  return reopened;
end $$;

-- A delivery has arrived (no error) or is given up on. `_again` puts it back under a new ticket instead.
create function steadfetch.end_deliveries(_tickets bigint[], _errors text[], _again boolean) returns void language plpgsql as $$
declare
  d record;
  run_ids int[];
begin
  perform steadfetch.lock_books();
  if _again then
    update steadfetch.deliveries set state = 'waiting', ticket = default where ticket = any(_tickets) and state = 'queued';
    return;
  end if;
  for d in select ticket, run, _errors[array_position(_tickets, ticket)] as error,
      seq is not null and _errors[array_position(_tickets, ticket)] is not null as undelivered
    from steadfetch.deliveries where ticket = any(_tickets) and state = 'queued'
  loop
    if d.undelivered then update steadfetch.deliveries set state = 'failed', error = d.error where ticket = d.ticket;
    else delete from steadfetch.deliveries where ticket = d.ticket;
    end if;
    update steadfetch.runs set delivering = delivering - 1, undelivered = undelivered + d.undelivered::int,
      progress_at = case when state = 'running' then now() else progress_at end
    where id = d.run;
    run_ids := run_ids || d.run;
  end loop;
  perform steadfetch.settle(run_ids);
end $$;

-- Sends again what could not be delivered: all of it, or one host's or URL's, or one ticket.
create function steadfetch.redeliver(_run int, _host text, _url text, _ticket bigint) returns int language plpgsql as $$
declare
  n int;
begin
  perform steadfetch.lock_books();
  update steadfetch.deliveries d set state = 'waiting', error = null, ticket = default
  where run = _run and state = 'failed' and ticket = coalesce(_ticket, ticket) and exists (
    select from steadfetch.urls where run = _run and seq = d.seq and url = coalesce(_url, url)
      and (_host is null or steadfetch.host_matches(host, _host)) offset 0);
  get diagnostics n = row_count;
  if n > 0 then
    update steadfetch.runs set delivering = delivering + n, undelivered = undelivered - n, closed_at = null where id = _run;
    perform steadfetch.revive(id) from steadfetch.runs where id = _run and state = 'done';
  end if;
  return n;
end $$;
