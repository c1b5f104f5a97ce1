-- Up to 256 of each run's deliveries are jobs at once. Results wait while their run is paused or cannot deliver.
create or replace function steadfetch.claim_deliveries(_queue text) returns json language plpgsql as $$
declare
  r record;
  issued jsonb := '[]';
begin
  for r in select id, name, state = 'paused' or blocked_cause is not distinct from 'deliver' as held
    from steadfetch.runs where closed_at is null and queue = _queue and delivering > 0
  loop
    with taken as (
      update steadfetch.deliveries set state = 'queued', queued_at = now() where ctid = any(array(
        select ctid from steadfetch.deliveries where run = r.id and state = 'waiting' and (seq is null or not r.held)
        order by ticket
        limit greatest(0, 256 - (select count(*) from steadfetch.deliveries where run = r.id and state = 'queued'))))
      returning ticket, run, r.name as run_id, seq, event)
    select issued || coalesce(jsonb_agg(taken), '[]') into issued from taken;
  end loop;
  return issued;
end $$;

-- Records that deliveries have arrived (no error) or are given up on. `_again` puts them back under new tickets instead.
create or replace function steadfetch.end_deliveries(_tickets bigint[], _errors text[], _again boolean) returns void language plpgsql as $$
declare
  d record;
  run_ids int[];
begin
  -- If this is lost in a crash, the deliveries are only made again.
  perform steadfetch.skip_flush();
  perform steadfetch.lock_ledger();
  if _again then
    update steadfetch.deliveries set state = 'waiting', ticket = default where ticket = any(_tickets) and state = 'queued';
    return;
  end if;
  for d in select ticket, run, _errors[array_position(_tickets, ticket)] as error,
      seq is not null and _errors[array_position(_tickets, ticket)] is not null as undelivered
    from steadfetch.deliveries where ticket = any(_tickets) and state = 'queued'
  loop
    if d.undelivered then update steadfetch.deliveries set state = 'failed', error = d.error where ticket = d.ticket;
    else delete from steadfetch.deliveries where ticket = d.ticket;
    end if;
    update steadfetch.runs set delivering = delivering - 1, undelivered = undelivered + d.undelivered::int,
      progress_at = case when state = 'running' then now() else progress_at end
    where id = d.run;
    run_ids := run_ids || d.run;
  end loop;
  perform steadfetch.finish_or_block(run_ids);
end $$;

-- Sends again what could not be delivered: all of it, or one host's or URL's, or one ticket. `_host` is a regular expression.
create or replace function steadfetch.redeliver(_run int, _host text, _url text, _ticket bigint) returns int language plpgsql as $$
declare
  n int;
begin
  perform steadfetch.lock_ledger();
  update steadfetch.deliveries d set state = 'waiting', error = null, ticket = default
  where run = _run and state = 'failed' and ticket = coalesce(_ticket, ticket) and exists (
    select from steadfetch.urls where run = _run and seq = d.seq and url = coalesce(_url, url)
      and (_host is null or host ~ _host) offset 0);
  get diagnostics n = row_count;
  if n > 0 then
    update steadfetch.runs set delivering = delivering + n, undelivered = undelivered - n, closed_at = null where id = _run;
    perform steadfetch.reopen_run(id) from steadfetch.runs where id = _run and state = 'done';
  end if;
  return n;
end $$;
