-- Claims the one URL that probes an open breaker: an untried one, the fraction `probe` of the way along the lane's
-- backlog.
create or replace function steadfetch.claim_probe(_wait steadfetch.waits) returns steadfetch.claims language plpgsql as $$
declare
  last steadfetch.backlog;
  first_seq int;
  claim steadfetch.claims;
begin
  select * into last from steadfetch.backlog where lane = _wait.lane order by lane desc, rank desc, depth desc, seq desc limit 1;
  if not found then return null; end if;
  select seq into first_seq from steadfetch.backlog
  where lane = last.lane and rank = last.rank and depth = last.depth order by seq limit 1;
  with taken as (
    delete from steadfetch.backlog where ctid = (
      select ctid from steadfetch.backlog
      where lane = last.lane and rank = last.rank and depth = last.depth
        and seq >= (first_seq + _wait.probe * (last.seq - first_seq))::int
      order by seq limit 1)
    returning seq)
  insert into steadfetch.claims (lane, run, seq, gate, queue)
  select _wait.lane, _wait.run, seq, _wait.gate, _wait.queue from taken returning * into claim;
  return claim;
end $$;

-- The URL that a probe requests in place of its own, if any. With `_probe_last_ok` it is the lane's last URL that worked.
-- Under `mode: sticky` only the session's next URL can be claimed, and that one may be broken, so a later one is used.
-- A named session's steps must not be sent out of turn, so there the site's front page shows whether the host is up.
create or replace function steadfetch.probe_url(_claim steadfetch.claims, _last_ok_seq int, _sticky bigint, _probe_last_ok boolean) returns text
language plpgsql as $$
begin
  if _probe_last_ok and _last_ok_seq is not null then
    return (select url from steadfetch.urls where run = _claim.run and seq = _last_ok_seq);
  end if;
  if _probe_last_ok and _sticky is null then
    return (select substring(url from '^[^/]+//[^/]+/') from steadfetch.urls
      where run = _claim.run and seq = _claim.seq and session is not null);
  end if;
  return (select url from (
      select url, seq from steadfetch.urls where session = _sticky and seq > _claim.seq and state = 'pending' and request is null
      order by seq desc limit 1000) later
    order by case when _probe_last_ok then -seq else random() end limit 1);
end $$;
