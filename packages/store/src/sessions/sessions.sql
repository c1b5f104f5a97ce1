-- A session has one step in a backlog or under a claim at a time: its `head`. Every function here needs the ledger lock.

-- Puts the next step of each idle session in its backlog. A session with no step left ends, unless a producer may add
-- more: one that is at work, or one that stopped in mid-list and will be run again.
create or replace function steadfetch.advance_sessions(_sessions bigint[]) returns void language plpgsql as $$
declare
  s record;
  step int;
begin
  for s in select id, run, reached from steadfetch.sessions where id = any(_sessions) and head is null loop
    select seq into step from steadfetch.urls where session = s.id and seq >= s.reached and state = 'pending' order by seq limit 1;
    if found then
      perform steadfetch.add_to_backlog(s.run, array[step]);
      update steadfetch.sessions set head = step, reached = step where id = s.id;
    elsif not exists (select from steadfetch.producers where run = s.run) then
      update steadfetch.sessions set state = null where id = s.id;
    end if;
  end loop;
end $$;

-- Lets sessions go on, now that these steps of theirs have results.
create or replace function steadfetch.finish_steps(_sessions bigint[], _seqs int[]) returns void language plpgsql as $$
declare
  idle bigint[];
begin
  with finished as (
    update steadfetch.sessions s set head = null
    from unnest(_sessions, _seqs) step (session, seq),
      lateral (select ctid as tid from steadfetch.sessions where id = step.session and head = step.seq limit 1) found
    where s.ctid = found.tid returning s.id)
  select array_agg(id) into idle from finished;
  perform steadfetch.advance_sessions(idle);
end $$;

-- Keeps what each step has left for the next, as JSON that is stored unread.
create or replace function steadfetch.save_sessions(_steps json) returns void language plpgsql as $$
declare
  step record;
begin
  for step in select * from json_to_recordset(_steps) s (run int, seq int, state text, interrupted boolean) loop
    update steadfetch.sessions set state = step.state::json, began = true, interrupted = interrupted or (name is not null and step.interrupted)
    where id = (select session from steadfetch.urls where run = step.run and seq = step.seq);
  end loop;
end $$;

-- Makes the waiting URLs of a lane share a session, for `mode: sticky`, and returns its id.
create or replace function steadfetch.begin_sticky_session(_lane steadfetch.lanes) returns bigint language plpgsql as $$
declare
  shared bigint;
  seqs int[] := steadfetch.take_from_backlog(_lane.run, array(
    select seq from steadfetch.backlog_of(_lane.id) b
    where (select session is null and kind = 'page' from steadfetch.urls where run = _lane.run and seq = b.seq)));
begin
  insert into steadfetch.sessions (run) values (_lane.run) returning id into shared;
  update steadfetch.urls set session = shared where run = _lane.run and seq = any(seqs);
  perform steadfetch.advance_sessions(array[shared]);
  return shared;
end $$;

create or replace function steadfetch.end_sticky_session(_lane steadfetch.lanes) returns void language plpgsql as $$
declare
  seqs int[];
begin
  with freed as (
    update steadfetch.urls set session = null
    where session = _lane.session and state = 'pending' and seq <> (select head from steadfetch.sessions where id = _lane.session)
    returning seq)
  select array_agg(seq) into seqs from freed;
  perform steadfetch.add_to_backlog(_lane.run, seqs);
end $$;
