-- The verb `wait`: the URL goes back to a backlog, and holds no job until its host can take it. Every function here needs
-- the ledger lock.

-- A URL goes to the `lane` of the host that it must wait for, which is another one after a redirect. With `to_back` it
-- goes behind all the others there, which may fare better.
create or replace function steadfetch.return_urls(_urls json, _held steadfetch.held_claim[]) returns steadfetch.url_change[] language plpgsql as $$
declare
  w record;
  u steadfetch.urls;
  target steadfetch.lanes;
  changes steadfetch.url_change[];
begin
  for w in
    select x.*, h.run, h.seq, h.queue, h.gate as claimed_gate
    from json_to_recordset(_urls) x (ticket bigint, lane json, to_back boolean)
    join unnest(_held) h on (h.report).ticket = x.ticket
  loop
    select * into u from steadfetch.urls where run = w.run and seq = w.seq;
    target := steadfetch.lane_of(w.run, w.lane);
    insert into steadfetch.backlog (lane, rank, seq)
    values (target.id, case when w.to_back then steadfetch.last_rank() else steadfetch.rank(u.priority, u.is_retry) end, w.seq);
    if target.id <> u.lane then
      update steadfetch.urls set lane = target.id, in_order = false where run = w.run and seq = w.seq;
      changes := changes || array[
        (u.run, u.seq, u.lane, null, u.kind, 'pending', null, false),
        (u.run, u.seq, target.id, null, u.kind, null, 'pending', false)]::steadfetch.url_change[];
    end if;
    -- The claim that ends this commit looks only at this queue, and at the gates of the commit's own claims.
    if target.id <> u.lane or target.gate <> w.claimed_gate or (select queue from steadfetch.runs where id = w.run) <> w.queue then
      perform steadfetch.wake_lanes(w.run, array[target.id], array[u.priority]);
    end if;
  end loop;
  return changes;
end $$;

-- Ends the waits that let probes out, and gives lanes new ones. `Wait` in the package core explains the fields.
create or replace function steadfetch.set_lane_waits(_waits json, _held steadfetch.held_claim[]) returns void language plpgsql as $$
declare
  w record;
  target steadfetch.lanes;
begin
  for w in select gate, queue, lane from unnest(_held) where (report).was_probe loop
    delete from steadfetch.waits where gate = w.gate and queue = w.queue and lane = w.lane;
  end loop;
  if _waits is null then return; end if;

  for w in
    select x.*, h.run, h.queue, now() + x.ms * interval '1 ms' as until
    from rows from (json_to_recordset(_waits) as (ticket bigint, lane json, cause text, detail text, ms float8,
      lead float8, whole boolean, recheck float8, probe float8, "lastOk" boolean, version int)) with ordinality x
    join unnest(_held) h on (h.report).ticket = x.ticket
    order by x.ordinality
  loop
    target := steadfetch.lane_of(w.run, w.lane);
    insert into steadfetch.waits (queue, gate, lane, shown_lane, run, wake_at, until, cause, detail, probe, probe_last_ok)
    values (w.queue, target.gate, case when w.whole then 0 else target.id end, target.id, w.run,
      least(
        coalesce(w.until - coalesce(w.lead, 0) * interval '1 ms', 'infinity'),
        now() + w.recheck * interval '1 ms',
        -- A worker that has not seen the latest controls may be wrong about the cause.
        (select now() + interval '1 second' from steadfetch.fleet where version > w.version)),
      w.until, w.cause, w.detail, w.probe, w."lastOk" is true)
    on conflict (gate, queue, lane) do update set wake_at = excluded.wake_at, until = excluded.until, run = excluded.run,
      shown_lane = excluded.shown_lane, cause = excluded.cause, detail = excluded.detail, probe = excluded.probe,
      probe_last_ok = excluded.probe_last_ok;
  end loop;
end $$;
