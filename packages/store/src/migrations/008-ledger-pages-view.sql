-- The table `pages` becomes `bodies`, so that no body is copied, and a view takes its name. Users' grants and views move to
-- that view. Their triggers, indexes and constraints cannot, so those are dropped, each with a warning.

create function steadfetch.refuse_until_converted() returns boolean language plpgsql as $$
begin
  raise object_not_in_prerequisite_state using message = 'steadfetch is upgrading its tables; any steadfetch command finishes that';
end $$;

-- The query of a view that has these columns of a relation, and that refuses to be read.
create function pg_temp.placeholder(_relation regclass, _columns name[]) returns text language sql as $$
  select format('select %s where steadfetch.refuse_until_converted()', string_agg(
    format('null::%s%s as %I', format_type(atttypid, atttypmod), ' collate ' || nullif(attcollation, 0)::regcollation, attname),
    ', ' order by attnum))
  from pg_attribute where attrelid = _relation and attnum > 0 and not attisdropped and coalesce(attname = any(_columns), true)
$$;

create function pg_temp.copy_grants(_from regclass, _to regclass) returns void language plpgsql as $$
declare
  statement text;
begin
  for statement in
    select format('grant select %s on %s to %s %s', columns, _to, case grantee when 0 then 'public' else grantee::regrole::text end,
      case when is_grantable then 'with grant option' end)
    from (select null as columns, relacl as acl from pg_class where oid = _from
      union all select format('(%I)', attname), attacl from pg_attribute where attrelid = _from and not attisdropped) granted,
      aclexplode(acl)
    where privilege_type = 'SELECT'
  loop
    execute statement;
  end loop;
end $$;

do $$
declare
  columns constant name[] := '{idem_key, run_id, url, final_url, http_status, content_type, html, raw, data, etag, last_modified,
    link, rules_hash, changed, fetched_at, change, link_directives, tally}';
  pages constant regclass := 'steadfetch.pages';
  path constant text := current_setting('search_path');
  item record;
  replaced regclass[];
begin
  if (select relrowsecurity from pg_class where oid = pages) then
    raise 'steadfetch.pages becomes a view, which cannot keep its row security. Put that rule in a view of your own, and disable it on the table';
  end if;
  for item in select attname from pg_attribute where attrelid = pages and attnum > 0 and not attisdropped and attname <> all(columns) loop
    raise 'steadfetch.pages becomes a view, which cannot keep your column %. Copy it to a table of your own, and drop it', item.attname;
  end loop;
  -- With no search path, the definitions that are read here name every schema.
  perform set_config('search_path', '', true);

  for item in
    select format('drop trigger %I on %s', tgname, pages) as statement, pg_get_triggerdef(oid) as definition
    from pg_trigger where tgrelid = pages and not tgisinternal
    union all
    select format('alter table %s drop constraint if exists %I', conrelid::regclass, conname),
      format('CONSTRAINT %I ON %s %s', conname, conrelid::regclass, pg_get_constraintdef(oid))
    from pg_constraint where pages in (conrelid, confrelid) and contype in ('c', 'f', 'u', 'x')
    union all
    select format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid) from pg_index
    where indrelid = pages and not exists (select from pg_constraint where conindid = indexrelid)
  loop
    execute item.statement;
    update steadfetch.conversion set warnings = warnings || ('steadfetch.pages is now a view, so this was dropped: ' || item.definition);
  end loop;

  if to_regclass('steadfetch.results') is not null then
    execute 'create or replace view steadfetch.results as ' || pg_temp.placeholder(to_regclass('steadfetch.results'), null);
  end if;

  -- A view follows a table that is renamed, so each one that reads `pages` is defined anew. A materialized view cannot be
  -- redefined. It is replaced by a copy, and so the views that read it must be defined anew too.
  create temporary table readers on commit drop as
  with recursive found (relation, kind, level) as (
    select pages::oid, 'r'::"char", 0
    union
    select c.oid, c.relkind, level + 1 from found
    join pg_depend d on d.refobjid = found.relation and d.classid = 'pg_rewrite'::regclass
    join pg_rewrite w on w.oid = d.objid and w.ev_class <> found.relation
    join pg_class c on c.oid = w.ev_class
    where found.kind <> 'v'
  )
  select c.oid as relation, c.oid::regclass::text as name, relkind, relowner, relispopulated, level,
    coalesce('with (' || array_to_string(reloptions, ', ') || ')', '') as options, rtrim(pg_get_viewdef(c.oid), ';') as query,
    array(select pg_get_indexdef(indexrelid) from pg_index where indrelid = c.oid) as indexes
  from (select relation, max(level) as level from found where level > 0 group by 1) f join pg_class c on c.oid = f.relation;

  alter table steadfetch.pages rename to bodies;
  execute 'create view steadfetch.pages as ' || pg_temp.placeholder(pages, columns);
  perform pg_temp.copy_grants(pages, to_regclass('steadfetch.pages'));

  for item in select * from pg_temp.readers order by level loop
    if not pg_has_role(item.relowner, 'usage') then
      raise 'steadfetch.pages becomes a view, so % must be defined anew, but it belongs to the role %. Grant that role to DATABASE_URL''s user, or drop the view and make it again after the upgrade',
        item.name, item.relowner::regrole;
    elsif item.relkind = 'v' then
      execute format('create or replace view %s %s as %s', item.name, item.options, item.query);
    else
      execute format('alter materialized view %s rename to %I', item.name, 'replaced_' || item.relation);
      execute format('create materialized view %s %s as %s with no data', item.name, item.options, item.query);
      execute format('alter materialized view %s owner to %s', item.name, item.relowner::regrole);
      perform pg_temp.copy_grants(item.relation, item.name::regclass);
      replaced := replaced || item.relation::regclass;
      update steadfetch.conversion set follow_ups = follow_ups || item.indexes
        || case when item.relispopulated then array['refresh materialized view ' || item.name] end;
    end if;
  end loop;
  if replaced is not null then execute 'drop materialized view ' || array_to_string(replaced, ', '); end if;

  update steadfetch.conversion set follow_ups = follow_ups || 'drop function steadfetch.refuse_until_converted'::text;
  perform set_config('search_path', path, true);
end $$;

drop function pg_temp.placeholder, pg_temp.copy_grants;

-- Each body once. `form` tells apart the ways in which the same bytes may be kept: as text, as bytes, as bytes with the
-- text that an encoding gives them, or as a record in an archive.
alter table steadfetch.bodies
  add digest bytea,
  add form text,
  -- Where its record is. They are null while that waits in `archive_backlog`.
  add archive text,
  add warc_file text,
  add warc_offset int,
  add warc_length int;
create unique index bodies_pkey on steadfetch.bodies (digest, form);
