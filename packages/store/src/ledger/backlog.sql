-- A lane's backlog is its URLs that wait for a claim. Most of them are `in_order`: their positions are the order in which
-- they are claimed, so the lane needs only a cursor. Any other, such as a retry, has a row in the table `backlog`.

-- A URL's place in a backlog, lowest first: by priority, then retries before fresh URLs.
create or replace function steadfetch.rank(_priority int, _retry boolean) returns bigint language sql immutable as $$
  select -(_priority::bigint * 2 + _retry::int)
$$;

create or replace function steadfetch.priority_of(_rank bigint) returns int language sql immutable as $$
  select (-_rank >> 1)::int
$$;

-- The place behind every other URL of a backlog.
create or replace function steadfetch.last_rank() returns bigint language sql immutable as $$ select 1::bigint << 32 $$;

-- The first `_most` URLs of a backlog. `entry` is the row in the table `backlog`, or null for a URL that is in order.
create or replace function steadfetch.backlog_head(_lane bigint, _cursor int, _most bigint)
returns table (entry tid, rank bigint, depth int, seq int) language sql stable as $$
  (select ctid, rank, depth, seq from steadfetch.backlog where lane = _lane order by rank, depth, seq limit _most)
  union all
  (select null, steadfetch.rank(priority, false), depth, seq from steadfetch.urls
    where lane = _lane and in_order and seq > _cursor order by seq limit _most)
  order by 2, 3, 4 limit _most
$$;

-- Whether the first of a lane's rows in the table `backlog` is a retry, which has an odd rank.
create or replace function steadfetch.begins_with_retry(_lane bigint) returns boolean language plpgsql stable as $$
begin
  return coalesce((select rank % 2 <> 0 from steadfetch.backlog where lane = _lane order by rank limit 1), false);
end $$;

-- All the URLs of a backlog, in no order.
create or replace function steadfetch.backlog_of(_lane bigint) returns table (seq int) language sql stable as $$
  select seq from steadfetch.backlog where lane = _lane
  union all
  select seq from steadfetch.urls where lane = _lane and in_order and seq > (select cursor from steadfetch.counters_of(_lane))
$$;

-- Takes URLs out of their backlogs, and returns those that were there. The caller holds the ledger lock.
create or replace function steadfetch.take_from_backlog(_run int, _seqs int[]) returns int[] language plpgsql as $$
declare
  taken int[];
begin
  with wanted as materialized (
    select u.* from unnest(_seqs) s (seq), lateral (
      select ctid as tid, seq, lane, priority, depth, in_order from steadfetch.urls
      where run = _run and seq = s.seq and state = 'pending' limit 1) u
  ), were_in_order as (
    update steadfetch.urls u set in_order = false from wanted w, steadfetch.counters_of(w.lane) c
    where w.in_order and w.seq > c.cursor and u.ctid = w.tid
    returning u.seq
  ), had_rows as (
    -- A URL that comes back to its backlog is listed at depth 0, so that it goes before deeper ones. So both depths are tried.
    delete from steadfetch.backlog where ctid = any(array(
      select found.tid from wanted w,
        unnest(array[steadfetch.rank(w.priority, false), steadfetch.rank(w.priority, true), steadfetch.last_rank()]) r (rank),
        unnest(array[0, nullif(w.depth, 0)]) d (depth),
        lateral (select ctid as tid from steadfetch.backlog where lane = w.lane and rank = r.rank and depth = d.depth and seq = w.seq limit 1) found))
    returning seq
  )
  select array(table were_in_order union all table had_rows) into taken;
  return taken;
end $$;

-- Gives pending URLs rows in their backlogs, and wakes their lanes. The caller holds the ledger lock.
create or replace function steadfetch.add_to_backlog(_run int, _seqs int[]) returns void language plpgsql as $$
declare
  lane_ids bigint[];
  priorities int[];
begin
  with added as materialized (
    select u.* from unnest(_seqs) s (seq), lateral (
      select lane, seq, priority, depth, is_retry from steadfetch.urls where run = _run and seq = s.seq limit 1) u
  ), listed as (
    insert into steadfetch.backlog (lane, rank, depth, seq)
    select lane, steadfetch.rank(priority, is_retry), case when is_retry then 0 else depth end, seq from added
  )
  select array_agg(lane), array_agg(priority) into lane_ids, priorities from added;
  perform steadfetch.wake_lanes(_run, lane_ids, priorities);
end $$;

-- The rank and depth of the last URL that waits in order in a lane, or null if none does.
create or replace function steadfetch.last_in_order(_lane bigint) returns bigint[] language plpgsql stable as $$
begin
  return (select array[steadfetch.rank(priority, false), depth] from steadfetch.urls
    where lane = _lane and in_order and seq > (select cursor from steadfetch.counters_of(_lane)) order by seq desc limit 1);
end $$;
