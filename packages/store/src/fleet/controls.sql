-- Ends the waits that a change of the controls may have made wrong. A worker that still has to wait sets a new one.
create or replace function steadfetch.recheck_waits() returns void language sql as $$
  update steadfetch.lanes set released_at = now() where id = any(array(select lane from steadfetch.waits where until is null));
  update steadfetch.waits set wake_at = now() where cause in ('paused', 'rate', 'route', 'robots')
$$;

-- Copies the top-level policy keys that SQL acts on into a run: its own, else the fleet's.
create or replace function steadfetch.copy_policy_keys(_run int) returns void language sql as $$
  update steadfetch.runs r set budget = jsonb_strip_nulls(coalesce(r.policy -> 'budget', f.policy -> 'budget', '{}')::jsonb),
    require = coalesce(r.policy -> 'require', f.policy -> 'require')::jsonb,
    delivers = coalesce(json_typeof(coalesce(r.policy -> 'deliver', f.policy -> 'deliver')) = 'object', false),
    notifies = coalesce(json_typeof(coalesce(r.policy -> 'notify', f.policy -> 'notify')) = 'object', false),
    archive = coalesce(coalesce(r.policy -> 'archive', f.policy -> 'archive') ->> 'to', r.archive)
  from steadfetch.fleet f where r.id = _run
$$;

-- Pauses or resumes a host, a route or everything. Returns whether anything changed.
create or replace function steadfetch.hold(_kind text, _name text, _on boolean) returns boolean language plpgsql as $$
declare
  changed boolean;
begin
  perform steadfetch.lock_ledger();
  if _on then insert into steadfetch.holds values (_kind, _name) on conflict do nothing;
  else delete from steadfetch.holds where kind = _kind and name = _name;
  end if;
  changed := found;
  perform steadfetch.announce(null);
  perform steadfetch.recheck_waits();
  return changed;
end $$;

-- Replaces one run's policy, or the fleet's. A run that its budget had blocked goes on if the new one allows.
create or replace function steadfetch.apply_policy(_run int, _policy json) returns void language plpgsql as $$
begin
  perform steadfetch.lock_ledger();
  if _run is null then update steadfetch.fleet set policy = _policy;
  else update steadfetch.runs set policy = _policy where id = _run;
  end if;
  -- A run that has closed takes the fleet's keys if it is opened again.
  perform steadfetch.copy_policy_keys(id) from (
    select _run as id union select id from steadfetch.runs where _run is null and closed_at is null) changed;
  perform steadfetch.announce(_run);
  perform steadfetch.recheck_waits();
  perform steadfetch.resume_run(id) from steadfetch.runs
  where closed_at is null and id = coalesce(_run, id) and blocked_cause = 'budget';
end $$;
