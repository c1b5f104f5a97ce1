-- Takes back claims whose jobs are gone or unwanted. Their URLs get new tickets when their turn comes.
create or replace function steadfetch.release(_tickets bigint[]) returns int language plpgsql as $$
declare
  gone steadfetch.claims[];
begin
  perform steadfetch.lock_ledger();
  with released as (
    delete from steadfetch.claims c where ticket = any(array(
      select ticket from steadfetch.claims where ticket = any(_tickets) for update skip locked)) returning c)
  select array_agg(c) into gone from released;
  -- A checkpoint makes a URL a retry. One of these may have killed its worker, and only a retry is sure of a job of its own.
  update steadfetch.urls u set checkpoint = '{}'
  from unnest(gone) c, lateral (select ctid as tid from steadfetch.urls where run = c.run and seq = c.seq and checkpoint is null limit 1) found
  where u.ctid = found.tid;
  insert into steadfetch.backlog select c.lane, steadfetch.rank(u.priority, true), c.seq
  from unnest(gone) c, lateral (select priority from steadfetch.urls where run = c.run and seq = c.seq limit 1) u;
  perform steadfetch.update_counters(array(
    select (run, seq, lane, null, null, false, -1, -(due_at is null)::int, 0, 0, 0, null, null, false)::steadfetch.change
    from unnest(gone)));
  perform steadfetch.wake_lanes(array(select lane from unnest(gone)));
  return coalesce(cardinality(gone), 0);
end $$;
