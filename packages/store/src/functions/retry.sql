-- Queues finished URLs again, with a fresh budget of attempts. Failed and skipped ones become pending. A stored one stays
-- `ok`, with its page, and is marked `refetch`. The caller holds the ledger lock.
create or replace function steadfetch.reopen_urls(_run int, _seqs int[]) returns int language plpgsql as $$
declare
  old steadfetch.urls[];
begin
  -- Their host may have become sticky since they ended.
  update steadfetch.urls u set session = (select session from steadfetch.lanes where run = _run and host = u.host)
  where run = _run and seq = any(_seqs) and state <> 'pending' and session is null
    and (select session from steadfetch.lanes where run = _run and host = u.host) is not null;
  old := array(select u from steadfetch.urls u where run = _run and seq = any(_seqs) and state <> 'pending' and not refetch);
  update steadfetch.urls set state = 'pending', reason = null, layer = null, error = null, http_status = null, final_url = null,
    checkpoint = retry_checkpoint, size = 0
  where run = _run and seq = any(_seqs) and state in ('failed', 'skipped');
  update steadfetch.urls set refetch = true where run = _run and seq = any(_seqs) and state = 'ok';
  delete from steadfetch.redirects where run = _run and seq = any(array(select seq from unnest(old) where state <> 'ok'));
  delete from steadfetch.cancelled_claims where run = _run and seq = any(_seqs);
  insert into steadfetch.backlog select lane, steadfetch.rank(priority, false), seq from unnest(old) where session is null;
  perform steadfetch.add_to_lanes(array_agg(lane), array_agg(priority)) from unnest(old);
  -- A result that could not be delivered is replaced by the URL's next one. A stored page may get no next one.
  with dropped as (
    delete from steadfetch.deliveries where run = _run and state = 'failed'
      and seq = any(array(select seq from unnest(old) where state <> 'ok')) returning 1)
  update steadfetch.runs r set refetching = refetching + o.ok, failed = r.failed - o.failed, skipped = r.skipped - o.skipped,
    undelivered = undelivered - (select count(*) from dropped)
  from (select count(*) filter (where state = 'ok') as ok, count(*) filter (where state = 'failed') as failed,
    count(*) filter (where state = 'skipped') as skipped from unnest(old)) o
  where r.id = _run;
  update steadfetch.sessions set reached = 0 where id = any(array(select session from unnest(old)));
  perform steadfetch.advance_sessions(array(select distinct session from unnest(old) where session is not null));
  return cardinality(old);
end $$;

-- Gives failed or skipped URLs a fresh budget, and returns how many URLs will be fetched. A session that has ended cannot
-- go on in its middle, so it begins again from its first step, unless that would repeat a request that is not a GET.
create or replace function steadfetch.retry(_run int, _seqs int[]) returns int language plpgsql as $$
declare
  ended bigint[];
  lane_ids bigint[];
  reopened int;
begin
  perform steadfetch.lock_ledger();
  select array_agg(seq), array_agg(distinct lane), array_agg(distinct session) into _seqs, lane_ids, ended
  from steadfetch.urls where run = _run and seq = any(_seqs) and seq > 0 and reason is not null;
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
