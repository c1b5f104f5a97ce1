-- Removes those of these results that are no run's copy. One that is stays, under a key that a new run of its name cannot have.
create or replace function steadfetch.remove_results(_run int, _seqs int[]) returns void language plpgsql as $$
declare
  unneeded int[] := array(
    select seq from unnest(_seqs) seq where not exists (select from steadfetch.copies where copy_run = _run and copy_seq = seq offset 0));
begin
  perform steadfetch.remove_responses(_run, unneeded);
  delete from steadfetch.page_links where run = _run and seq = any(unneeded);
  delete from steadfetch.urls where run = _run and seq = any(unneeded);
  update steadfetch.urls set key = int4send(run) || int4send(seq), final_key = null, session = null, in_order = false
  where run = _run and seq = any(_seqs) and length(key) > 8;
end $$;

-- Removes up to `_most` of a run's copies, and the results of pruned runs that only these needed. Says whether there were any.
create or replace function steadfetch.release_copies(_run int, _most int) returns boolean language plpgsql as $$
declare
  released steadfetch.copies[];
begin
  -- Two prunes at once would each see the other's reference, and both keep the result.
  perform steadfetch.require_read_committed();
  perform pg_advisory_xact_lock(hashtext('steadfetch.copies'), 0);
  with gone as (
    delete from steadfetch.copies c where ctid = any(array(select ctid from steadfetch.copies where run = _run order by copy_seq limit _most))
    returning c)
  select array_agg(c) into released from gone;
  perform steadfetch.remove_results(copy_run, array_agg(copy_seq)) from unnest(released) group by copy_run
  having not exists (select from steadfetch.runs where id = copy_run and not pruning);
  return released is not null;
end $$;
