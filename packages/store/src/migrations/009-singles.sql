-- A single is a run of one URL, whose caller waits for its result. It has the time at which that caller gives up.
alter table steadfetch.runs add expires_at timestamptz;
create index on steadfetch.runs (expires_at) where expires_at is not null;
