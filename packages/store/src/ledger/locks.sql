-- Counters, windows and runs' states change only under the ledger lock, so they are exact. Every transaction is a single
-- call, so a frozen client holds no lock. Locks are taken in this order: the caller's own claims, the bodies' lock, a run's
-- intake lock, the ledger lock. The holder of the ledger lock takes other claims only with SKIP LOCKED.
-- A URL's row is changed under its claim, or else under the intake lock if it has a result, and the ledger lock if it has none.
create or replace function steadfetch.lock_ledger() returns void language plpgsql as $$
begin
  perform steadfetch.require_read_committed();
  perform pg_advisory_xact_lock(hashtext('steadfetch.ledger'), 0);
end $$;

-- Counters find a run's row by its ctid, and would miss one that had moved. So every update of `runs` takes the ledger lock.
-- The statement's snapshot is older than that, so one that finds rows by ctid, or reads other rows, takes the lock beforehand.
create or replace function steadfetch.lock_ledger_for_update() returns trigger language plpgsql as $$
begin
  perform steadfetch.lock_ledger();
  return null;
end $$;

create or replace trigger lock_ledger before update on steadfetch.runs
for each statement execute function steadfetch.lock_ledger_for_update();

-- At a stricter level the snapshot is older than a lock. The client answers this error by asking for read committed.
create or replace function steadfetch.require_read_committed() returns void language plpgsql stable as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise serialization_failure using message = 'the ledger is changed only at the isolation level read committed';
  end if;
end $$;

-- Only the holder of a run's intake lock adds URLs or lanes to it, which keeps `seq` dense.
create or replace function steadfetch.lock_intake(_run int) returns void language sql as $$
  select pg_advisory_xact_lock(hashtext('steadfetch.intake'), _run)
$$;

-- Lets this transaction end without waiting for the disk. It is for what may be lost in a crash, or is flushed afterwards.
create or replace function steadfetch.skip_flush() returns void language sql as $$
  select set_config('synchronous_commit', 'off', true)
$$;

-- Postgres holds a transaction's locks until it is on disk, so a fleet would do one flush at a time. A procedure that
-- workers call often therefore begins with this, commits, and then waits for the disk in a second transaction, with no lock.
create or replace procedure steadfetch.begin_unflushed() language plpgsql as $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    commit;
    set transaction isolation level read committed;
  end if;
  perform steadfetch.skip_flush();
end $$;

-- Makes this transaction write to the log, so that its end waits until all that came before it is on disk too.
create or replace function steadfetch.flush_at_commit() returns void language sql as $$
  select setval('steadfetch.flushes', 1)
$$;
