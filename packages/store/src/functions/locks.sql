-- Counters, windows and runs' states change only under the ledger lock, so they are exact. Every transaction is a single
-- call, so a frozen client holds no lock. Locks are taken in this order: the caller's own claims, a run's intake lock, the
-- ledger lock. The holder of the ledger lock takes other claims only with SKIP LOCKED.
create or replace function steadfetch.lock_ledger() returns void language plpgsql as $$
begin
  -- At a stricter level the snapshot is older than the lock. The client answers this error by asking for read committed.
  if current_setting('transaction_isolation') <> 'read committed' then
    raise serialization_failure using message = 'the ledger is changed only at the isolation level read committed';
  end if;
  -- The key is shared with earlier releases.
  perform pg_advisory_xact_lock(hashtext('steadfetch.books'), 0);
end $$;

-- Only the holder of a run's intake lock adds URLs or lanes to it, which keeps `seq` dense.
create or replace function steadfetch.lock_intake(_run int) returns void language sql as $$
  select pg_advisory_xact_lock(hashtext('steadfetch.intake'), _run)
$$;
