-- WARC records, already compressed, that are committed and not yet in a file. They have a table of their own so that
-- `pages` never holds a dead body, and so that vacuuming them stays cheap however many pages there are.
create table steadfetch.archive_backlog (
  id bigint generated always as identity,
  run int not null,
  seq int not null,
  key bytea not null unique,
  -- The worker that is putting it in a file. That lasts for as long as the worker's heartbeat does.
  worker text,
  -- The body's SHA-256, and what decides how its bytes become text.
  digest bytea not null,
  content_type text,
  charset text not null,
  record bytea not null,
  primary key (run, id)
) with (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_cost_delay = 0, toast.autovacuum_vacuum_cost_delay = 0);
alter table steadfetch.archive_backlog alter record set storage external;

-- Where each archived body is. An unchanged page has a row of its own that points to the earlier run's record.
create table steadfetch.archived (
  key bytea primary key,
  digest bytea not null,
  content_type text,
  charset text not null,
  archive text not null,
  warc_file text not null,
  warc_offset int not null,
  warc_length int not null
);

alter table steadfetch.runs
  -- The last `archive.to` that it had. It outlasts a policy without one, so that waiting records have a place to go.
  add archive text,
  -- The size of its records in `archive_backlog`, and when they get a file even if they do not fill one.
  add archive_bytes bigint not null default 0,
  add archive_due_at timestamptz;

-- By run id, why this worker cannot use that run's archive.
alter table steadfetch.workers add archive_outages jsonb;
