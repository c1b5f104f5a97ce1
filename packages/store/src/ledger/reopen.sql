-- Makes finished URLs pending again, with a fresh budget of attempts, and returns how many. A URL that was `ok` keeps its
-- response until a new one replaces it. The caller holds the ledger lock.
create or replace function steadfetch.reopen_urls(_run int, _seqs int[]) returns int language plpgsql as $$
declare
  changes steadfetch.url_change[];
begin
  -- A request that was in flight at a cancel must not end the URL's new life. If it is being committed now, that commit decides.
  delete from steadfetch.claims where ticket = any(array(
    select ticket from steadfetch.claims where cancelled and run = _run and seq = any(_seqs) for update skip locked));
  with reopened as (
    update steadfetch.urls u set state = 'pending', reason = null, layer = null, error = null, final_url = null, in_order = false,
      http_status = case when old.state = 'ok' then u.http_status end,
      size = case when old.state = 'ok' then u.size else 0 end,
      checkpoint = u.retry_checkpoint,
      is_retry = u.retry_checkpoint is not null,
      -- Its host may have become sticky since it ended.
      session = coalesce(u.session, (select session from steadfetch.lanes where run = _run and host = u.host))
    from (select unnest(_seqs) as seq except select seq from steadfetch.claims where cancelled and run = _run) s,
      lateral (select ctid as tid, state from steadfetch.urls where run = _run and seq = s.seq and state <> 'pending' limit 1) old
    where u.ctid = old.tid
    returning (u.run, u.seq, u.lane, u.session, u.kind, old.state, u.state, false)::steadfetch.url_change as change)
  select array_agg(change) into changes from reopened;
  if changes is null then return 0; end if;

  _seqs := array(select seq from unnest(changes));
  perform steadfetch.write_first_attempts(_run, _seqs);
  perform steadfetch.forget_failures(_run, array(select seq from unnest(changes) where old_state <> 'ok'));
  perform steadfetch.update_counters(changes, null);
  perform steadfetch.add_to_backlog(_run, array(select seq from unnest(changes) where session is null));
  update steadfetch.sessions set reached = 0 where id = any(array(select session from unnest(changes)));
  perform steadfetch.advance_sessions(array(select distinct session from unnest(changes) where session is not null));
  return cardinality(changes);
end $$;

-- Removes what failed URLs have left: a rejected page, the end of their redirects, and a result that could not be delivered.
create or replace function steadfetch.forget_failures(_run int, _seqs int[]) returns void language plpgsql as $$
begin
  perform steadfetch.count_fields(steadfetch.remove_responses(_run, _seqs));
  delete from steadfetch.redirects where run = _run and seq = any(_seqs);
  with dropped as (delete from steadfetch.deliveries where run = _run and state = 'failed' and seq = any(_seqs) returning 1)
  update steadfetch.runs set undelivered = undelivered - (select count(*) from dropped) where id = _run and exists (table dropped);
end $$;

-- What the command `retry` does to failed or skipped URLs. Returns how many URLs will be fetched. A session that has ended
-- cannot go on in its middle, so it begins again from its first step, unless that would repeat a request that is not a GET.
create or replace function steadfetch.reopen_failures(_run int, _seqs int[]) returns int language plpgsql as $$
declare
  ended bigint[];
  lane_ids bigint[];
  reopened int;
begin
  -- This waits for the commits of cancelled URLs, so that `reopen_urls` need pass over none of them.
  perform from steadfetch.claims where cancelled and run = _run and seq = any(_seqs) order by ticket for update;
  perform steadfetch.lock_intake(_run);
  perform steadfetch.lock_ledger();
  if (select pruning from steadfetch.runs where id = _run) then return 0; end if;
  select array_agg(seq), array_agg(distinct lane), array_agg(distinct session) into _seqs, lane_ids, ended
  from steadfetch.urls where run = _run and seq = any(_seqs) and kind = 'page' and reason is not null;
  if _seqs is null then return 0; end if;
  with idle as (
    update steadfetch.sessions set state = null where id = any(ended) and head is null and name is not null returning id)
  select array_agg(id) into ended from idle i
  where not exists (select from steadfetch.urls where session = i.id and state = 'ok' and unsafe_step);

  perform steadfetch.reopen_run(_run);
  reopened := steadfetch.reopen_urls(_run, _seqs || array(select seq from steadfetch.urls where session = any(ended) and state = 'ok'));
  update steadfetch.lanes set since = now() where id = any(lane_ids);
  update steadfetch.waits set wake_at = now() where run = _run and lane = any(lane_ids);
  return reopened;
end $$;
