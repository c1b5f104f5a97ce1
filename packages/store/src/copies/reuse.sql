-- Whether `max_age_seconds` may apply to a URL: its sitemap gives no other `lastmod` than for its copy.
create or replace function steadfetch.lastmod_agrees(_lastmod text, _copy_lastmod text) returns boolean language sql immutable as $$
  select _lastmod is null or _lastmod is not distinct from _copy_lastmod
$$;

-- Gives an input's URLs their copies, where those are young enough and stand as they are, so that they never become jobs.
-- `Reuse` in reuse.ts explains `reuse`. A worker sees to the others. The caller holds the intake lock and the ledger lock.
create or replace function steadfetch.reuse_copies(_run int, _urls json) returns void language plpgsql as $$
declare
  run_name text := (select name from steadfetch.runs where id = _run);
  seqs int[];
  pages json;
begin
  select array_agg(seq), json_agg(page) into seqs, pages from (
    select distinct on (u.seq) u.run, u.seq, true as accepted, true as keeps_data, false as counted, false as redirected,
      steadfetch.ms(p.fetched_at) as at_ms, p.http_status, p.final_url, p.content_type, encode(p.digest, 'hex') as digest,
      p.form, p.charset, p.rules_hash, old.size
    from json_to_recordset(_urls) a (url text, variant text, reuse json),
      json_to_record(a.reuse) wanted (max_age_seconds float8, rules_hash text, keeps_body boolean, archive text),
      lateral (select * from steadfetch.urls where key = steadfetch.key_in(run_name, a.url || a.variant) limit 1) u,
      lateral (select * from steadfetch.copy_of(_run, u.key, u.url || u.variant) limit 1) p,
      lateral (select size, lastmod from steadfetch.urls where run = p.run and seq = p.seq limit 1) old
    where a.reuse is not null and u.state = 'pending' and u.attempts = 0 and u.session is null
      and p.accepted and p.rules_hash = wanted.rules_hash and (p.form is not null) = wanted.keeps_body
      and p.fetched_at > now() - wanted.max_age_seconds * interval '1 second' and steadfetch.lastmod_agrees(u.lastmod, old.lastmod)
      and case when p.charset is null then wanted.archive is null or p.form is null
        else wanted.archive = (select archive from steadfetch.bodies where digest = p.digest and form = p.form) end
      -- One that is claimed has a job already.
      and u.seq not in (select seq from steadfetch.open_claims where run = _run)) page;
  if seqs is null then return; end if;
  perform steadfetch.take_from_backlog(_run, seqs);
  perform steadfetch.count_fields(steadfetch.store_responses(pages));
  perform steadfetch.update_counters(steadfetch.store_urls(pages), null);
end $$;

-- Notes what a sitemap says of URLs that the run has already, as where a link reached them first. One that was given its
-- copy meanwhile is fetched after all, if its `lastmod` is another. The caller holds the intake lock and the ledger lock.
create or replace function steadfetch.note_lastmods(_run int, _urls steadfetch.addition[]) returns void language plpgsql as $$
declare
  outdated int[];
begin
  with noted as (
    update steadfetch.urls u set lastmod = a.lastmod, in_sitemap = a.in_sitemap
    from steadfetch.runs r, unnest(_urls) a, lateral (
      select ctid as tid from steadfetch.urls
      where key = steadfetch.key_in(r.name, a.url || a.variant) and found_on is not null limit 1) found
    where r.id = _run and (a.in_sitemap or a.lastmod is not null) and u.ctid = found.tid
    returning u.*)
  select array_agg(n.seq) into outdated from noted n, steadfetch.copy_of(_run, n.key, n.url || n.variant) p
  where n.state = 'ok' and n.attempts = 0
    and not steadfetch.lastmod_agrees(n.lastmod, (select lastmod from steadfetch.urls where run = p.run and seq = p.seq));
  if outdated is null then return; end if;
  perform steadfetch.reopen_urls(_run, outdated);
  perform steadfetch.count_fields(steadfetch.remove_responses(_run, outdated));
end $$;
