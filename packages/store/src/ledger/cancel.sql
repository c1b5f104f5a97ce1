-- Skips the pending URLs among the 2,000 after `_after`: all, or those that are of a host that the regular expression
-- `_hosts` matches, or were redirected to one. Returns how many. A request that is in flight still gets its commit, which
-- decides: a page or a final failure replaces the result `cancelled`.
create or replace function steadfetch.cancel_urls(_run int, _hosts text, _after int) returns int language plpgsql as $$
declare
  skipped_before int;
begin
  perform steadfetch.lock_ledger();
  -- A retry may have reopened the run since it was cancelled.
  select skipped into skipped_before from steadfetch.runs where id = _run and (_hosts is not null or state = 'cancelled');
  if not found then return 0; end if;
  perform steadfetch.end_urls(_run, array(
      select seq from steadfetch.urls u where run = _run and seq > _after and seq <= _after + 2000 and state = 'pending'
        and (_hosts is null or host ~ _hosts or (select host from steadfetch.lanes where id = u.lane) ~ _hosts)),
    'skipped', 'cancelled', null, null, _hosts);
  return (select skipped - skipped_before from steadfetch.runs where id = _run);
end $$;
