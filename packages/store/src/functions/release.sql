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
  insert into steadfetch.backlog select c.lane, steadfetch.rank(u.priority, u.checkpoint is not null), c.seq
  from unnest(gone) c, lateral (select priority, checkpoint from steadfetch.urls where run = c.run and seq = c.seq limit 1) u;
  perform steadfetch.update_counters(array(
    select (run, seq, lane, null, null, false, -1, -(due_at is null)::int, 0, 0, 0, null, null, false)::steadfetch.change
    from unnest(gone)));
  perform steadfetch.wake_lanes(array(select lane from unnest(gone)));
  return coalesce(cardinality(gone), 0);
end $$;
