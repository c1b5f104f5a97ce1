-- Commits many attempts in one transaction, and claims the URLs that follow them. `encode.ts` makes the JSON lists, each of
-- which is null if it is empty. `_claims` has an entry for every commit, and each other list goes to one small function.
--
-- If a claim is gone, has moved on or has been cancelled, nothing is written, and `conflicts` names it. The caller then
-- sends the others again, so no step below need ask whether its rows are still wanted.
create or replace procedure steadfetch.commit_attempts(
  _queue text, _claims json, _evidence json, _responses json, _bodies json, _records json,
  _stored json, _failed json, _checkpoints json, _waiting json, _lane_waits json, _sessions json, _links json, _redirects json,
  _bytes bytea, inout value json default null
) language plpgsql as $$
declare
  held steadfetch.held_claim[];
  conflicts json;
  changes steadfetch.url_change[];
  fields steadfetch.field_change[];
  archive_bytes jsonb;
  claimed steadfetch.claimed;
begin
  call steadfetch.begin_unflushed();
  select * into held, conflicts from steadfetch.hold_claims(_claims);
  if conflicts is not null then
    -- The claim may be gone because this very commit was sent before, and its reply was lost.
    commit;
    perform steadfetch.flush_at_commit();
    value := json_build_object('conflicts', conflicts);
    return;
  end if;

  -- The slow part, with no lock that another run needs.
  if _responses is not null then
    perform steadfetch.store_bodies(_bodies, _bytes);
    if _records is not null then archive_bytes := steadfetch.stage_records(_records, _bytes); end if;
    fields := steadfetch.store_responses(_responses);
  end if;
  if _evidence is not null then perform steadfetch.store_evidence(_evidence); end if;
  perform steadfetch.lock_intakes(held);
  if _stored is not null then changes := steadfetch.store_urls(_stored); end if;
  if _failed is not null then
    changes := changes || steadfetch.fail_urls(array(select e from json_populate_recordset(null::steadfetch.ending, _failed) e));
  end if;
  if _checkpoints is not null then perform steadfetch.save_checkpoints(_checkpoints); end if;
  perform steadfetch.settle_claims(held);
  if _redirects is not null then perform steadfetch.note_final_urls(_redirects); end if;
  if _links is not null then perform steadfetch.commit_links(_links, held); end if;

  perform steadfetch.lock_ledger();
  if archive_bytes is not null then perform steadfetch.count_archive_bytes(archive_bytes); end if;
  if fields is not null then perform steadfetch.count_fields(fields); end if;
  if _sessions is not null then perform steadfetch.save_sessions(_sessions); end if;
  if _waiting is not null then changes := changes || steadfetch.return_urls(_waiting, held); end if;
  perform steadfetch.restart_sessions(held);
  perform steadfetch.set_lane_waits(_lane_waits, held);
  perform steadfetch.count_commits(held, changes);
  claimed := steadfetch.claim(_queue, array(select gate from unnest(held)));
  commit;

  perform steadfetch.flush_at_commit();
  value := json_build_object('work', steadfetch.work_of(claimed));
end $$;
