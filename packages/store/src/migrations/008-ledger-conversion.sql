-- Converts the stored pages in two passes over the ledger. Each call of `convert_next` is one transaction, which notes how far
-- it got, so the upgrade may be interrupted at any moment.

-- The first pass gives each stored or rejected page a response.
create function steadfetch.convert_responses(_run int, _after int, _last int) returns void language sql as $$
  -- `request` is matched as text, since a JSON operator fails on a body that holds a NUL.
  update steadfetch.urls set unsafe = true
  where run = _run and seq > _after and seq <= _last and request::text ~ '^\{"method":"(?!(GET|HEAD|OPTIONS|TRACE|PUT|DELETE)")'
    and request::text !~ '[{,]"idempotency-key":';

  insert into steadfetch.responses (run, seq, fetched_at, http_status, accepted, stored_changed, change, digest, form, charset, final_url,
    content_type, headers, filled, data)
  select u.run, u.seq, p.fetched_at, p.http_status, p.accepted, p.changed,
    -- Releases before this one worked `change` out when it was read, unless it was stored.
    coalesce(p.change,
      (select case when coalesce(e.data::jsonb <> p.data::jsonb, p.changed) then 'changed' else 'same' end from steadfetch.bodies e
        where e.idem_key = encode(sha256(convert_to((r.options ->> 'since') || ':' || u.url || u.variant, 'UTF8')), 'hex')),
      case when p.changed then 'new' else 'same' end),
    coalesce(a.digest, sha256(coalesce(p.raw, convert_to(p.html, 'UTF8')))),
    coalesce(a.form, case
      when p.html is not null and p.raw is not null then 'text ' || left(encode(sha256(convert_to(p.html, 'UTF8')), 'hex'), 32)
      when p.html is not null then 'text'
      when p.raw is not null then 'bytes' end),
    a.charset, nullif(p.final_url, u.url), p.content_type,
    nullif(jsonb_strip_nulls(jsonb_build_object('etag', p.etag, 'last-modified', p.last_modified, 'link', p.link)
      || coalesce(p.link_directives::jsonb, '{}')), '{}'),
    p.tally -> 'field', p.data
  from steadfetch.runs r, steadfetch.urls u
  cross join lateral (
    select true as accepted, fetched_at, http_status, change, changed, html, raw, final_url, content_type, etag, last_modified, link,
      link_directives, tally, data
    from steadfetch.bodies where idem_key = encode(u.key, 'hex')
    union all
    select false, fetched_at, http_status, change, changed, html, raw, final_url, content_type, etag, last_modified, link,
      link_directives, null, null
    from steadfetch.rejected_pages where idem_key = encode(u.key, 'hex') and u.reason = 'invalid_content'
    limit 1) p
  left join lateral (
    select digest, charset, 'warc ' || left(encode(sha256(convert_to(concat_ws(' ', archive, warc_file, warc_offset), 'UTF8')), 'hex'), 32) as form
    from steadfetch.archived where key = u.key
    union all
    select digest, charset, form from steadfetch.archive_backlog where key = u.key
    limit 1) a on true
  where r.id = _run and u.run = _run and u.seq > _after and u.seq <= _last;
$$;

-- The second pass keeps the first row that has each body, and deletes the others. Updating a row does not copy its body.
create function steadfetch.convert_bodies(_run int, _after int, _last int) returns void language sql as $$
  with batch as materialized (
    select r.digest, r.form, r.accepted, u.key, encode(u.key, 'hex') as idem_key
    from steadfetch.responses r, lateral (select key from steadfetch.urls where run = r.run and seq = r.seq limit 1) u
    where r.run = _run and r.seq > _after and r.seq <= _last
  ), firsts as materialized (
    select distinct on (b.digest, b.form) b.*, a.archive, a.warc_file, a.warc_offset, a.warc_length from batch b
    left join lateral (select * from steadfetch.archived where key = b.key and b.form like 'warc %' limit 1) a on true
    where b.form is not null and not exists (select from steadfetch.bodies where digest = b.digest and form = b.form offset 0)
    order by b.digest, b.form, b.accepted desc
  ), kept as (
    update steadfetch.bodies b set digest = f.digest, form = f.form, archive = f.archive, warc_file = f.warc_file,
      warc_offset = f.warc_offset, warc_length = f.warc_length
    from firsts f, lateral (select ctid as tid from steadfetch.bodies where idem_key = f.idem_key limit 1) found
    where f.accepted and b.ctid = found.tid
  ), of_rejected_pages as (
    insert into steadfetch.bodies (idem_key, html, raw, digest, form, archive, warc_file, warc_offset, warc_length)
    select f.idem_key, p.html, p.raw, f.digest, f.form, f.archive, f.warc_file, f.warc_offset, f.warc_length
    from firsts f, lateral (select html, raw from steadfetch.rejected_pages where idem_key = f.idem_key limit 1) p
    where not f.accepted
  )
  delete from steadfetch.bodies
  where idem_key = any(array(select idem_key from batch where accepted except select idem_key from firsts))
$$;

create function steadfetch.convert_next() returns void language plpgsql set enable_seqscan = off set jit = off as $$
declare
  most_rows constant int := 5000;
  most_bytes constant bigint := 256 << 20;
  c steadfetch.conversion := (select conversion from steadfetch.conversion);
  rows_left int := most_rows;
  last int;
begin
  -- Many small runs share a transaction.
  while rows_left > 0 and c.run is not null loop
    select max(seq) into last from (
      select seq, sum(size) over (order by seq) - size as bytes_before from steadfetch.urls
      where run = c.run and seq > c.seq and seq <= c.seq + most_rows) u
    where bytes_before < most_bytes;
    if last is null then
      -- A run that was being pruned has gaps.
      select run, seq - 1 into c.run, c.seq from steadfetch.urls where (run, seq) > (c.run, c.seq) and seq > 0 order by run, seq limit 1;
    else
      if c.pass = 1 then perform steadfetch.convert_responses(c.run, c.seq, last);
      else perform steadfetch.convert_bodies(c.run, c.seq, last);
      end if;
      c.done := c.done + last - c.seq;
      rows_left := rows_left - greatest(last - c.seq, 50);
      c.seq := last;
    end if;
  end loop;

  if c.run is not null then
    update steadfetch.conversion set done = c.done, run = c.run, seq = c.seq;
  elsif c.pass = 1 then
    alter table steadfetch.bodies drop run_id, drop url, drop final_url, drop http_status, drop content_type, drop data, drop etag,
      drop last_modified, drop link, drop rules_hash, drop changed, drop fetched_at, drop change, drop link_directives, drop tally;
    update steadfetch.conversion set done = c.done, pass = 2, run = 0, seq = 0;
  else
    delete from steadfetch.bodies where digest is null;
    alter table steadfetch.bodies drop idem_key;
    alter table steadfetch.bodies add primary key using index bodies_pkey;
    alter table steadfetch.bodies rename html to text;
    alter table steadfetch.archive_backlog drop key, drop content_type, drop charset;
    drop table steadfetch.rejected_pages, steadfetch.archived;
    drop function steadfetch.convert_responses, steadfetch.convert_bodies, steadfetch.convert_next;
    update steadfetch.conversion set done = total, finished = true;
  end if;
end $$;
