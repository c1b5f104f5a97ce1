-- A worker's heartbeat. It advances the clocks of its queue's runs, ends or blocks them, and fills windows that have
-- opened. Every later release must keep this signature and the first check, by which an older worker learns that it is
-- outdated.
create or replace function steadfetch.heartbeat(_worker json, _checksum text) returns json language plpgsql as $$
declare
  me steadfetch.workers := json_populate_record(null::steadfetch.workers, _worker);
  work json;
begin
  if _checksum <> (select checksum from steadfetch.functions) then
    return json_build_object('replacedBy', (select array_to_string(release, '.') from steadfetch.functions));
  end if;
  insert into steadfetch.workers (id, name, queue, slots, busy, epoch, orphans, resolved, outage, archive_outages, has_proxy, seen_at)
  values (me.id, me.name, me.queue, me.slots, me.busy, me.epoch, me.orphans, me.resolved, me.outage, me.archive_outages,
    me.has_proxy, now())
  on conflict (id) do update
  set slots = me.slots, busy = me.busy, epoch = me.epoch, orphans = me.orphans, resolved = me.resolved, outage = me.outage,
    archive_outages = me.archive_outages, seen_at = now();

  if exists (select from steadfetch.runs where closed_at is null and queue = me.queue) then
    perform steadfetch.lock_ledger();
    -- Waiting for the archive counts towards no deadline, but it does count towards the report of a stall.
    update steadfetch.runs set clock_at = clock_timestamp(), (clock_ms, progress_ms) = (
      select clock_ms + step * (not behind)::int, progress_ms - step * behind::int from (
        select least(greatest(steadfetch.ms(clock_timestamp()) - steadfetch.ms(clock_at), 0), 1000) as step,
          steadfetch.archive_is_behind(archive_bytes) as behind) beat)
    where closed_at is null and queue = me.queue and state = 'running';
    perform steadfetch.finish_or_block(array(select id from steadfetch.runs where closed_at is null and queue = me.queue));
    work := steadfetch.claim(me.queue, '{}');
  end if;

  return json_build_object(
    'now', steadfetch.ms(clock_timestamp()),
    'version', (select version from steadfetch.fleet),
    'clocks', (select coalesce(json_object_agg(id, clock_ms), '{}') from steadfetch.runs where closed_at is null),
    'agreed', not exists (select from steadfetch.live_workers where epoch <> me.epoch),
    'resolved', array(select distinct resolved from steadfetch.live_workers where resolved is not null limit 3),
    'work', work);
end $$;
