-- A response as a worker sends it; the table `responses` explains the fields. `digest` is in hex, and `data` is JSON that
-- is stored unread. `replaces` says that its URL has one already. With `keeps_data` it takes its copy's data and headers.
create type steadfetch.new_response as (
  run int, seq int, accepted boolean, replaces boolean, at_ms float8, http_status int, final_url text, content_type text, headers jsonb,
  digest text, form text, charset text, data text, filled json, rules_hash text, keeps_data boolean,
  duration_ms int, bytes_received bigint, route_type text, exit text
);

-- Deletes the responses of these URLs, and returns what that takes from their run's counts of fields.
create or replace function steadfetch.remove_responses(_run int, _seqs int[]) returns steadfetch.field_change[] language plpgsql as $$
declare
  fields steadfetch.field_change[];
begin
  with gone as (
    delete from steadfetch.responses where run = _run and seq = any(_seqs) returning digest, form, filled
  ), released as (
    insert into steadfetch.released_bodies select distinct digest, form from gone where form is not null order by 1, 2
    -- The update keeps `remove_unused_bodies` from dropping an older entry while it still sees this response.
    on conflict (digest, form) do update set form = excluded.form
  )
  select array_agg((_run, filled, -1)::steadfetch.field_change) into fields from gone where filled is not null;
  return fields;
end $$;

-- Stores a commit's responses, each compared with its copy, and returns what they add to the counts of fields.
create or replace function steadfetch.store_responses(_responses json) returns steadfetch.field_change[] language plpgsql as $$
declare
  given steadfetch.new_response[] := array(select r from json_populate_recordset(null::steadfetch.new_response, _responses) r);
  replaced record;
  fields steadfetch.field_change[];
begin
  for replaced in select run, array_agg(seq) as seqs from unnest(given) where replaces group by run loop
    fields := fields || steadfetch.remove_responses(replaced.run, replaced.seqs);
  end loop;

  with of_runs as materialized (
    select run, (select steadfetch.has_copies(runs) from steadfetch.runs where id = run limit 1) as has_copies
    from (select distinct run from unnest(given)) r
  ), stored as (
    insert into steadfetch.responses (run, seq, accepted, fetched_at, http_status, final_url, content_type, headers, digest, form,
      charset, rules_hash, data, filled, change, attempt_id, duration_ms, bytes_received, route_type, exit)
    select r.run, r.seq, r.accepted, to_timestamp(r.at_ms / 1000), r.http_status, r.final_url, r.content_type, own.headers, own.digest, r.form,
      r.charset, r.rules_hash, own.data, own.filled,
      steadfetch.change_from(earlier, found.url, r.final_url, r.http_status = 304 or r.keeps_data, r.headers, own.digest, own.data),
      case when r.route_type is not null then nextval('steadfetch.evidence_id_seq') end, r.duration_ms, r.bytes_received, r.route_type, r.exit
    from unnest(given) r
    join of_runs using (run)
    left join lateral (
      select e, u.url from steadfetch.urls u, steadfetch.copy_of(u.run, u.key, u.url || u.variant) e
      where has_copies and u.run = r.run and u.seq = r.seq limit 1) found (earlier, url) on true
    cross join lateral (
      select decode(r.digest, 'hex') as digest,
        case when r.keeps_data then coalesce((earlier).headers || r.headers, (earlier).headers, r.headers) else r.headers end as headers,
        case when r.keeps_data then (earlier).data else r.data::json end as data,
        case when r.keeps_data then (earlier).filled else r.filled end as filled
      offset 0) own
    on conflict (run, seq) do nothing
    returning run, filled
  )
  select fields || array_agg((run, filled, 1)::steadfetch.field_change) into fields from stored where filled is not null;
  return fields;
end $$;
