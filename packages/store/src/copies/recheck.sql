-- The rechecks for the copies in a range whose URLs the run has not reached.
create or replace function steadfetch.rechecks_between(r steadfetch.runs, _after int, _last int) returns steadfetch.addition[]
language plpgsql stable as $$
begin
  return array(
    select json_populate_record(null::steadfetch.addition, json_build_object(
      'url', (u).url, 'variant', (u).variant, 'host', (u).host, 'request', (u).request::text, 'request_class', (u).request_class,
      'priority', 0, 'depth', (u).depth,
      -- These shape a lane that the run lacks. The first commit corrects its window.
      'gate', coalesce((select gate from steadfetch.lanes where id = (u).lane), regexp_replace((u).host, '^www\.', '')), 'size', 1, 'sticky', false,
      -- A URL that a link led to must not count as an input, whose host may be sent credentials.
      'found_on', origin.seq, 'seed', origin.seq))
    from (
      select copy_run, copy_seq from steadfetch.copies c where run = r.id and copy_seq > _after and copy_seq <= _last
        and not exists (select from steadfetch.urls where key = c.key offset 0) offset 0) c,
      lateral (select u from steadfetch.urls u where run = c.copy_run and seq = c.copy_seq limit 1) old,
      lateral (
        select case when (u).found_on is not null then coalesce((
          select own.seq from steadfetch.urls seed, steadfetch.urls own
          where seed.run = (u).run and seed.seq = (u).seed and own.key = steadfetch.key_in(r.name, seed.url || seed.variant)), 1) end as seq
        offset 0) origin
    where steadfetch.needs_recheck(r, u)
    order by copy_seq);
end $$;

-- Called when a run has nothing else to do. It adds the run's rechecks, and says whether the run must go on for their sake.
-- The caller holds the ledger lock, so a long search is spread over several calls.
create or replace function steadfetch.add_rechecks(_run int) returns boolean language plpgsql as $$
declare
  r steadfetch.runs := (select runs from steadfetch.runs where id = _run);
  last_seq int := coalesce((select max(copy_seq) from steadfetch.copies where run = _run), 0);
  until timestamptz := clock_timestamp() + interval '250 milliseconds';
  batch constant int := 2000;
  added int := 0;
begin
  if r.rechecked_to >= last_seq or r.total = 0 or not steadfetch.is_uncut(r) then return false; end if;
  -- The intake lock comes before the ledger lock, so it cannot be waited for here.
  if not pg_try_advisory_xact_lock(hashtext('steadfetch.intake'), _run) then return true; end if;
  while r.rechecked_to < last_seq and clock_timestamp() < until loop
    added := added + (steadfetch.insert_urls(_run, steadfetch.rechecks_between(r, r.rechecked_to, r.rechecked_to + batch), 'recheck')).added;
    r.rechecked_to := r.rechecked_to + batch;
  end loop;
  update steadfetch.runs set rechecked_to = r.rechecked_to, rechecks = rechecks + added where id = _run;
  return added > 0 or r.rechecked_to < last_seq;
end $$;
