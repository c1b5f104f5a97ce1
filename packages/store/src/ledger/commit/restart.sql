-- The verb `restart`: the URL's session begins again from its first step. The caller holds the ledger lock.
create or replace function steadfetch.restart_sessions(_held steadfetch.held_claim[]) returns void language plpgsql as $$
declare
  step record;
begin
  for step in select run, seq, (select session from steadfetch.urls where run = h.run and seq = h.seq) from unnest(_held) h
    where (report).verb = 'restart'
  loop
    update steadfetch.sessions set head = null where id = step.session;
    perform steadfetch.reopen_urls(step.run, array(select seq from steadfetch.urls where session = step.session and seq < step.seq));
    perform steadfetch.advance_sessions(array[step.session]);
  end loop;
end $$;
