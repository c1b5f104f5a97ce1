-- A function's plans are cached while its tables grow from nothing to millions of rows. These settings keep each
-- entry point on index probes whatever the statistics say; bitmap scans are off because they never mark the dead
-- entries at the head of a backlog.
do $$
declare entry regprocedure;
begin
  for entry in select p.oid from pg_proc p where pronamespace = 'steadfetch'::regnamespace and proname in (
    'abandon', 'add_urls', 'apply_policy', 'cancel_urls', 'close_producer', 'commit', 'end_deliveries', 'hand_over', 'hold',
    'lease_robots', 'open_run', 'redeliver', 'release', 'reshape', 'retry', 'save_robots', 'steer', 'sweep', 'tick', 'refill')
  loop
    execute format('alter routine %s set enable_seqscan = off set enable_bitmapscan = off set enable_memoize = off
      set jit = off set plan_cache_mode = force_generic_plan', entry);
  end loop;
end $$;
