-- Gives pending URLs a result without a request, and returns how many. One that is being committed at this moment is left
-- to its worker.
create or replace function steadfetch.end_urls(_run int, _seqs int[], _state text, _reason text, _layer text, _error text)
returns int language plpgsql as $$
declare
  dropped jsonb;
  changes steadfetch.change[];
begin
  perform steadfetch.lock_ledger();
  with gone as (
    delete from steadfetch.claims where ticket = any(array(
      select ticket from steadfetch.claims where run = _run and seq = any(_seqs) for update skip locked))
    returning seq, due_at)
  select coalesce(jsonb_object_agg(seq, due_at is null), '{}') into dropped from gone;
  _seqs := array(select unnest(_seqs) except select seq from steadfetch.claims where run = _run);

  with changed as (
    update steadfetch.urls set state = _state, reason = _reason, checkpoint = null,
      layer = coalesce(_layer, layer), error = coalesce(_error, error)
    where run = _run and seq = any(_seqs) and state = 'pending'
    returning seq, lane, session, priority, depth, state
  ), still_ok as (
    update steadfetch.urls set refetch = false, checkpoint = null where run = _run and seq = any(_seqs) and refetch
    returning seq, lane, session, priority, depth, 'refetched'
  ), ended as (
    select *, steadfetch.rank(priority, false) as rank from (table changed union all table still_ok) u
  ), unlisted as (
    delete from steadfetch.backlog where ctid = any(array(
      select tid from ended e, unnest(array[e.rank, e.rank - 1, steadfetch.last_rank()]) r (rank), unnest(array[0, e.depth]) d (depth), lateral (
        select ctid as tid from steadfetch.backlog
        where lane = e.lane and rank = r.rank and depth = d.depth and seq = e.seq limit 1) found))
  )
  select array_agg((_run, seq, lane, session, state, state <> 'refetched' and _reason <> 'cancelled',
    -(dropped ? seq::text)::int,
    -coalesce((dropped ->> seq::text)::boolean::int, 0), 0, 0, 0, null, null, false)::steadfetch.change)
  into changes from ended;

  if changes is null then return 0; end if;
  perform steadfetch.update_counters(changes);
  perform steadfetch.finish_or_block(array[_run]);
  return cardinality(changes);
end $$;

-- Fails a batch of the URLs that wait for a host and begin with `_prefix`, and returns how many. URLs that are already
-- jobs are failed by their workers, so that the queue's failed jobs show a sample of them.
create or replace function steadfetch.abandon(_run int, _host text, _prefix text, _reason text, _layer text, _error text)
returns int language plpgsql as $$
declare
  _lane bigint := (select id from steadfetch.lanes where run = _run and host = _host);
  seqs int[];
  session_ids bigint[];
begin
  perform steadfetch.lock_ledger();
  select array_agg(seq), array_agg(session) filter (where session is not null) into seqs, session_ids from (
    select w.seq, u.session from (
      select seq from steadfetch.backlog where lane = _lane
      union all select seq from steadfetch.claims where lane = _lane and due_at > now()) w,
      lateral (select url, host, session from steadfetch.urls where run = _run and seq = w.seq limit 1) u
    where starts_with(u.url, _prefix) or u.host <> _host limit 2000) batch;
  seqs := seqs || array(select seq from steadfetch.urls
    where session = any(session_ids) and lane = _lane and (state = 'pending' or refetch) and starts_with(url, _prefix) limit 2000);
  delete from steadfetch.waits where gate = (select gate from steadfetch.lanes where id = _lane) and lane = _lane;
  perform steadfetch.wake_lanes(array[_lane]);
  return steadfetch.end_urls(_run, seqs, 'failed', _reason, _layer, _error);
end $$;
