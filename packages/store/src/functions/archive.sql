-- A file is written when this many bytes of records wait.
create or replace function steadfetch.archive_file_bytes() returns bigint language sql immutable as $$ select 16::bigint << 20 $$;

-- With this many bytes waiting a run gets no new jobs, so an archive that is slow or down cannot fill Postgres's disk.
create or replace function steadfetch.archive_is_behind(_bytes bigint) returns boolean language sql immutable as $$
  select _bytes >= 512::bigint << 20
$$;

-- A young run waits 2 s for a file to fill, so that a faulty archive shows soon. An old one waits a minute, for fewer files.
create or replace function steadfetch.next_archive_due(_clock_ms float8) returns timestamptz language sql stable as $$
  select now() + least(greatest(_clock_ms / 5, 2000), 60000) * interval '1 ms'
$$;

-- Whether a run's records get a file now, however few they are: they have waited their time, or no more are coming.
create or replace function steadfetch.archive_is_due(r steadfetch.runs) returns boolean language plpgsql stable as $$
begin
  return r.archive_due_at <= now() or r.state <> 'running' or (r.total - r.ok - r.failed - r.skipped + r.refetching + r.checks_pending = 0
    and not exists (select from steadfetch.producers where run = r.id and until > now()));
end $$;

-- Whether a URL's body is in the archive, or on its way there.
create or replace function steadfetch.is_archived(_key bytea) returns boolean language sql stable as $$
  select exists (select from steadfetch.archived where key = _key) or exists (select from steadfetch.archive_backlog where key = _key)
$$;

-- The part of a commit that concerns the archive. A new result replaces its URL's record, whether that is still waiting
-- or is in a file. Returns by how many bytes each run's backlog grew, for `count_archive_bytes`.
create or replace function steadfetch.stage_records(_entries steadfetch.entry[], _claims steadfetch.claims[], _bodies bytea)
returns jsonb language plpgsql as $$
declare
  keys bytea[];
  grown jsonb;
  shrunk jsonb;
begin
  select array_agg(case when next = 'ok' or (next in ('failed', 'skipped') and not u.refetch) then u.key end order by ordinality)
  into keys from unnest(_entries, _claims) with ordinality e,
    lateral (select key, refetch from steadfetch.urls where run = e.run and seq = e.seq limit 1) u;

  -- These are two statements, so that the second sees a record which `end_archiving` moved while the first waited for it.
  with gone as (delete from steadfetch.archive_backlog where key = any(keys) returning run, octet_length(record) as bytes)
  select jsonb_agg(jsonb_build_object('run', run, 'bytes', -bytes)) into shrunk from gone;
  delete from steadfetch.archived where key = any(keys);

  with bodies as materialized (
    select key, run, seq, decode(digest, 'hex') as digest, content_type, charset, record_at, record_size,
      archive, warc_file, warc_offset, warc_length
    from (select e.*, e.unnest as key from unnest(_entries, _claims, keys) e) e
    where key is not null and digest is not null
  ), unchanged as (
    insert into steadfetch.archived
    select key, digest, content_type, charset, archive, warc_file, warc_offset, warc_length from bodies where record_at is null
  ), staged as (
    insert into steadfetch.archive_backlog (run, seq, key, digest, content_type, charset, record)
    select run, seq, key, digest, content_type, charset, substr(_bodies, record_at, record_size) from bodies where record_at is not null
  )
  select jsonb_agg(sums) into grown from (select run, sum(record_size) as bytes from bodies where record_at is not null group by run) sums;
  return coalesce(grown, '[]') || coalesce(shrunk, '[]');
end $$;

-- Adds a list of { run, bytes } to the runs' counters. The caller holds the ledger lock.
create or replace function steadfetch.count_archive_bytes(_changes jsonb) returns void language plpgsql as $$
begin
  update steadfetch.runs r set archive_bytes = archive_bytes + c.bytes,
    archive_due_at = case when archive_bytes + c.bytes > 0 then coalesce(archive_due_at, steadfetch.next_archive_due(clock_ms)) end
  from (select run, sum(bytes) as bytes from jsonb_to_recordset(_changes) c (run int, bytes bigint) group by run) c
  where r.id = c.run;
end $$;

-- Gives a worker the oldest of a run's records that no live worker holds: a file's worth, or fewer if they are due.
-- Those that it holds already are among them, so a call whose reply was lost can be repeated.
create or replace function steadfetch.begin_archiving(_run int, _worker text) returns bigint[] language plpgsql as $$
declare
  most_records constant int := 20000;
  others text[] := array(select id from steadfetch.live_workers where id <> _worker);
  ids bigint[];
  is_full boolean;
begin
  perform pg_advisory_xact_lock(hashtext('steadfetch.archive'), _run);
  select array_agg(id), max(through) >= steadfetch.archive_file_bytes() or count(*) = most_records into ids, is_full from (
    select id, bytes, sum(bytes) over (order by id) as through from (
      select id, octet_length(record) as bytes from steadfetch.archive_backlog
      where run = _run and (worker is null or worker <> all(others)) order by id limit most_records) free) sums
  where through - bytes < steadfetch.archive_file_bytes();
  if ids is null or not (is_full or (select steadfetch.archive_is_due(r) from steadfetch.runs r where id = _run)) then
    return '{}';
  end if;
  update steadfetch.archive_backlog set worker = _worker where run = _run and id = any(ids);
  perform steadfetch.lock_ledger();
  update steadfetch.runs set archive_due_at = steadfetch.next_archive_due(clock_ms) where id = _run and archive_bytes > 0;
  return ids;
end $$;

-- Records that a file is in the archive, and only then lets its records leave Postgres. A record that has been replaced
-- meanwhile, or that another worker put in a file first, is no longer in the backlog, and stays in this file unused.
-- `_offsets` gives each record's offset by its id.
create or replace function steadfetch.end_archiving(_run int, _archive text, _file text, _offsets jsonb)
returns void language plpgsql as $$
declare
  bytes bigint;
begin
  with gone as (
    delete from steadfetch.archive_backlog where run = _run and id = any(array(select jsonb_object_keys(_offsets)::bigint))
    returning key, digest, content_type, charset, (_offsets ->> id::text)::int as warc_offset, octet_length(record) as warc_length
  ), moved as (
    insert into steadfetch.archived select key, digest, content_type, charset, _archive, _file, warc_offset, warc_length from gone
  )
  select coalesce(sum(warc_length), 0) into bytes from gone;
  perform steadfetch.lock_ledger();
  perform steadfetch.count_archive_bytes(jsonb_build_array(jsonb_build_object('run', _run, 'bytes', -bytes)));
  perform steadfetch.finish_or_block(array[_run]);
end $$;
