-- Gives pending URLs a result without a request, and returns how many. One that is being committed at this moment is left
-- to its worker. Under the reason `cancelled` their claims stay, with a flag, since their requests may be in flight.
create or replace function steadfetch.end_urls(_run int, _seqs int[], _state text, _reason text, _layer text, _error text,
  _cancelled_hosts text default null) returns int language plpgsql as $$
declare
  held steadfetch.claims[];
  changes steadfetch.url_change[];
begin
  perform steadfetch.lock_ledger();
  held := array(
    select c from steadfetch.claims c
    where ticket = any(array(select ticket from steadfetch.open_claims where run = _run and seq = any(_seqs) and not cancelled))
    for update skip locked);
  if _reason = 'cancelled' then
    update steadfetch.claims set cancelled = true, cancelled_hosts = _cancelled_hosts where ticket = any(array(select ticket from unnest(held)));
  else
    delete from steadfetch.claims where ticket = any(array(select ticket from unnest(held)));
  end if;
  _seqs := array(
    select seq from steadfetch.urls where run = _run and seq = any(_seqs) and state = 'pending'
    except select seq from steadfetch.open_claims where run = _run and not cancelled);
  if _seqs = '{}' then return 0; end if;

  perform steadfetch.take_from_backlog(_run, _seqs);
  changes := steadfetch.fail_urls(array(
    select (run, seq, _state, _reason, _layer, _error, false, false, null, null, retry_checkpoint, null)::steadfetch.ending
    from steadfetch.urls where run = _run and seq = any(_seqs)));
  perform steadfetch.update_counters(changes, steadfetch.claims_ended(held));
  perform steadfetch.finish_or_block(array[_run]);
  return cardinality(changes);
end $$;

-- Fails a batch of the URLs that wait for a host and begin with `_prefix`, and returns how many. URLs that are already
-- jobs are failed by their workers, so that the queue's failed jobs show a sample of them.
create or replace function steadfetch.fail_host(_run int, _host text, _prefix text, _reason text, _layer text, _error text)
returns int language plpgsql as $$
declare
  l steadfetch.lanes := (select lanes from steadfetch.lanes where run = _run and host = _host);
  seqs int[];
  session_ids bigint[];
begin
  if l.id is null then return 0; end if;
  perform steadfetch.lock_ledger();
  select array_agg(seq), array_agg(session) filter (where session is not null) into seqs, session_ids from (
    select w.seq, u.session from (
      select seq from steadfetch.backlog_of(l.id)
      union all select seq from steadfetch.claims where lane = l.id and due_at > now() and not cancelled) w,
      lateral (select url, host, session from steadfetch.urls where run = _run and seq = w.seq limit 1) u
    where starts_with(u.url, _prefix) or u.host <> _host limit 2000) batch;
  seqs := seqs || array(select seq from steadfetch.urls
    where session = any(session_ids) and lane = l.id and state = 'pending' and starts_with(url, _prefix) limit 2000);
  delete from steadfetch.waits where gate = l.gate and lane = l.id;
  perform steadfetch.wake_lanes(_run, array[l.id]);
  return steadfetch.end_urls(_run, seqs, 'failed', _reason, _layer, _error);
end $$;
