-- A time as milliseconds since 1970.
create or replace function steadfetch.ms(_time timestamptz) returns float8 language sql stable as $$
  select date_part('epoch', _time) * 1000
$$;

-- The time since a run's clock was last advanced. It counts for a second at most, so an outage costs no deadline.
create or replace function steadfetch.clock_step(r steadfetch.runs) returns float8 language sql as $$
  select least(greatest(steadfetch.ms(clock_timestamp()) - steadfetch.ms(r.clock_at), 0), 1000)
$$;

-- A run's clock now. It stands still unless the run is running and its archive keeps up.
create or replace function steadfetch.clock_of(r steadfetch.runs) returns float8 language sql as $$
  select r.clock_ms + case when r.state = 'running' and not steadfetch.archive_is_behind(r.archive_bytes) then steadfetch.clock_step(r) else 0 end
$$;

-- A worker's heartbeat. It takes no lock and waits for no disk, so a busy fleet cannot make it late. Every later release
-- must keep this signature and the first check, by which an older worker learns that it is outdated.
create or replace function steadfetch.heartbeat(_worker json, _checksum text) returns json language plpgsql as $$
declare
  me steadfetch.workers;
begin
  if _checksum <> (select checksum from steadfetch.functions) then
    return json_build_object('replacedBy', (select array_to_string(release, '.') from steadfetch.functions));
  end if;
  perform steadfetch.skip_flush();
  me := json_populate_record(null::steadfetch.workers, _worker);
  insert into steadfetch.workers (id, name, queue, slots, busy, epoch, jobless_tickets, resolved, outage, archive_outages, has_proxy, seen_at)
  values (me.id, me.name, me.queue, me.slots, me.busy, me.epoch, me.jobless_tickets, me.resolved, me.outage, me.archive_outages,
    me.has_proxy, now())
  on conflict (id) do update
  set slots = me.slots, busy = me.busy, epoch = me.epoch, jobless_tickets = me.jobless_tickets, resolved = me.resolved,
    outage = me.outage, archive_outages = me.archive_outages, seen_at = now();

  return json_build_object(
    'now', steadfetch.ms(clock_timestamp()),
    'version', (select version from steadfetch.fleet),
    'clocks', (select coalesce(json_object_agg(id, steadfetch.clock_of(r)), '{}') from steadfetch.runs r where closed_at is null),
    'agreed', not exists (select from steadfetch.live_workers where epoch <> me.epoch),
    'resolved', array(select distinct resolved from steadfetch.live_workers where resolved is not null limit 3),
    'hasRuns', exists (select from steadfetch.runs where closed_at is null and queue = me.queue));
end $$;

-- The workers whose heartbeat is recent.
create or replace view steadfetch.live_workers as select * from steadfetch.workers where seen_at > now() - interval '6 seconds';
