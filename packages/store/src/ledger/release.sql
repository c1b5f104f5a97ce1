-- What it does to the counters when claims end with no commit. Those that were cancelled have left the counters already.
create or replace function steadfetch.claims_ended(_claims steadfetch.claims[]) returns steadfetch.claim_change[] language sql as $$
  select array_agg((run, lane, -1, -(due_at is null)::int, 0, 0, 0, 0, null, null)::steadfetch.claim_change)
  from unnest(_claims) where not cancelled
$$;

-- Takes back claims whose jobs are gone or unwanted, and returns how many URLs are in their backlogs again. Those get new
-- tickets when their turn comes.
create or replace function steadfetch.release(_tickets bigint[]) returns int language plpgsql as $$
declare
  gone steadfetch.claims[];
begin
  perform steadfetch.lock_ledger();
  with released as (
    delete from steadfetch.claims c
    where ticket = any(array(select ticket from steadfetch.claims where ticket = any(_tickets) for update skip locked))
    returning c)
  select array_agg(c) into gone from released where not (c).cancelled;
  if gone is null then return 0; end if;
  -- One of these may have killed its worker, and only a retry is sure of a job of its own, whose crashes BullMQ counts.
  update steadfetch.urls u set is_retry = true
  from unnest(gone) c, lateral (select ctid as tid from steadfetch.urls where run = c.run and seq = c.seq and not is_retry limit 1) found
  where u.ctid = found.tid;
  perform steadfetch.add_to_backlog(run, array_agg(seq)) from unnest(gone) group by run;
  perform steadfetch.update_counters(null, steadfetch.claims_ended(gone));
  return cardinality(gone);
end $$;
