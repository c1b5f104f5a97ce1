-- A link to the URL `seq`, with the depth that it would give it.
create type steadfetch.link_to as (seq int, depth int, found_on int, by_next boolean, chain int);

-- Gives URLs the least depth that these links offer, and likewise the URLs that they are duplicates of. Returns the stored
-- pages that have moved up, or null. One that is in flight is left out: its commit finds that its depth has changed.
create or replace function steadfetch.lower_depths(_run int, _links steadfetch.link_to[]) returns int[] language plpgsql as $$
declare
  waiting int[];
  moved int[];
begin
  perform steadfetch.lock_ledger();
  while _links is not null loop
    -- A URL's depth is part of its place in its backlog.
    waiting := steadfetch.take_from_backlog(_run, array(
      select distinct seq from unnest(_links) l where l.depth < (select depth from steadfetch.urls where run = _run and seq = l.seq)));
    with best as (
      select distinct on (seq) seq, depth, found_on, bool_or(by_next) over (partition by seq) as by_next,
        max(chain) over (partition by seq) as chain
      from unnest(_links) order by seq, depth, found_on
    ), changed as (
      update steadfetch.urls u set depth = least(u.depth, b.depth), by_next = u.by_next or b.by_next,
        chain = greatest(u.chain, b.chain),
        found_on = case when b.depth < u.depth then b.found_on else u.found_on end
      from best b, lateral (select ctid as tid, depth from steadfetch.urls where run = _run and seq = b.seq limit 1) old
      where u.ctid = old.tid and (b.depth < u.depth or (b.by_next and not u.by_next) or (b.chain is not null and u.chain is null))
      returning u.seq, u.depth, u.found_on, u.by_next, u.chain, u.duplicate_of, u.state = 'ok' and u.depth < old.depth as has_links
    )
    select moved || array_agg(seq) filter (where has_links),
      array_agg((duplicate_of, depth, found_on, by_next, chain)::steadfetch.link_to) filter (where duplicate_of is not null)
    into moved, _links from changed;
    if waiting <> '{}' then perform steadfetch.add_to_backlog(_run, waiting); end if;
  end loop;
  return moved;
end $$;
