-- Puts the next step of each idle session in its backlog. A session with no step left ends, unless a producer may add
-- more: one that is at work, or one that stopped in mid-list and will be run again.
create or replace function steadfetch.advance_sessions(_sessions bigint[]) returns void language plpgsql as $$
declare
  s record;
  step record;
begin
  for s in select id, run, reached from steadfetch.sessions where id = any(_sessions) and head is null loop
    select seq, lane, priority into step from steadfetch.urls
    where session = s.id and seq >= s.reached and (state = 'pending' or refetch) order by seq limit 1;
    if found then
      insert into steadfetch.backlog values (step.lane, steadfetch.rank(step.priority, false), step.seq);
      update steadfetch.sessions set head = step.seq, reached = step.seq where id = s.id;
      perform steadfetch.wake_lanes(array[step.lane]);
    elsif not exists (select from steadfetch.producers where run = s.run) then
      update steadfetch.sessions set state = null where id = s.id;
    end if;
  end loop;
end $$;
