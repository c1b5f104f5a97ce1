-- Claims the one URL that probes an open breaker: an untried one, the fraction `probe` of the way along the lane's backlog.
create or replace function steadfetch.claim_probe(_wait steadfetch.waits) returns steadfetch.claims language plpgsql as $$
declare
  _cursor int := (select cursor from steadfetch.counters_of(_wait.lane));
  last steadfetch.backlog;
  chosen int;
  claim steadfetch.claims;
begin
  select seq into chosen from steadfetch.urls where lane = _wait.lane and in_order and seq >= (
    select (min(seq) + _wait.probe * (max(seq) - min(seq)))::int from steadfetch.urls where lane = _wait.lane and in_order and seq > _cursor)
  order by seq limit 1;
  if chosen is null then
    -- Retries stand first in a backlog, so the untried URLs are in its last rank.
    select * into last from steadfetch.backlog where lane = _wait.lane order by lane desc, rank desc, depth desc, seq desc limit 1;
    select seq into chosen from steadfetch.backlog where lane = last.lane and rank = last.rank and depth = last.depth and seq >= (
      select (min(seq) + _wait.probe * (last.seq - min(seq)))::int from steadfetch.backlog
      where lane = last.lane and rank = last.rank and depth = last.depth)
    order by seq limit 1;
  end if;
  insert into steadfetch.claims (lane, run, seq, gate, queue)
  select _wait.lane, _wait.run, seq, _wait.gate, _wait.queue from unnest(steadfetch.take_from_backlog(_wait.run, array[chosen])) seq
  returning * into claim;
  return claim;
end $$;

-- The URL that a probe requests in place of its own, if any. With `_probe_last_ok` it is the lane's last URL that worked.
-- Under `mode: sticky` only the session's next URL can be claimed, and that one may be broken, so a later one is used.
-- A named session's steps must not be sent out of turn, so there the site's front page shows whether the host is up.
create or replace function steadfetch.probe_url(_claim steadfetch.claims, _probe_last_ok boolean) returns text language plpgsql as $$
declare
  last_ok int := (select last_ok_seq from steadfetch.counters_of(_claim.lane));
  sticky bigint := (select session from steadfetch.lanes where id = _claim.lane);
begin
  if _probe_last_ok and last_ok is not null then
    return (select url from steadfetch.urls where run = _claim.run and seq = last_ok);
  end if;
  if _probe_last_ok and sticky is null then
    return (select substring(url from '^[^/]+//[^/]+/') from steadfetch.urls
      where run = _claim.run and seq = _claim.seq and session is not null);
  end if;
  return (select url from (
      select url, seq from steadfetch.urls where session = sticky and seq > _claim.seq and state = 'pending' and request is null
      order by seq desc limit 1000) later
    order by case when _probe_last_ok then -seq else random() end limit 1);
end $$;
