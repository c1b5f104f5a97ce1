import { batched, type Headers, type LeftOutLink, type Link, type RunOptions, type Work } from '@steadfetch/core';
import { type Database, safeJson } from '../database/database.ts';
import type { Bodies, BodyId } from '../results/bodies.ts';
import { BODY_ID, HEADERS } from '../results/responses.ts';
import { searchCondition, searchMatcher } from '../results/search.ts';
import type { LinkCounts, LinkGroup, LinkingPage } from './link-groups.ts';
import { LINKING_PAGE } from './linking-page.ts';
import { Related } from './related.ts';

/** A run's options, and a hash of its policy's rules for links. */
export type CrawlBounds = RunOptions & { linkRules?: string };

/** A page of a crawl, as a producer reads it to follow its links again. */
export interface StoredLinks extends LinkingPage {
  seq: number;
  /** Null where the page was stored before its run followed links. */
  groups: LinkGroup[] | null;
  /** Null where the body is not needed, or was not kept. */
  body: Buffer | null;
  headers: Headers;
}

const BATCH_PAGES = 200;
/** A batch stops at about this many bytes of bodies or links. */
const BATCH_BYTES = 4 << 20;
const BATCH_LINK_BYTES = 256 << 10;

/** What the ledger keeps about the links of a run. */
export class Crawls {
  readonly related: Related;

  constructor(
    private readonly db: Database,
    private readonly bodies: Bodies,
  ) {
    this.related = new Related(db);
  }

  async exists(run: number): Promise<boolean> {
    return (await this.db.rows('select from steadfetch.crawls where run = $1', [run])).length > 0;
  }

  /** Makes the run a crawl. Returns the options under which its stored pages' links were followed; `before` if it was none. */
  async open(run: number, before: CrawlBounds): Promise<CrawlBounds> {
    const [row] = await this.db.rows<{ options: CrawlBounds }>(
      `insert into steadfetch.crawls as c (run, options) select $1, $2 from steadfetch.lock_intake($1)
       on conflict (run) do update set options = c.options returning options`,
      [run, safeJson(before)],
    );
    return row?.options ?? before;
  }

  /** Whether `extract` has given stored pages links that have not been followed. */
  async hasNewLinks(run: number): Promise<boolean> {
    return (await this.db.rows('select from steadfetch.crawls where run = $1 and has_new_links', [run])).length > 0;
  }

  /** Forgets which links the caps turned away, since all links are about to be judged again. */
  async resetCaps(run: number): Promise<void> {
    await this.db.script(
      `select steadfetch.lock_intake(${run}); delete from steadfetch.deep_links where run = ${run};
       update steadfetch.crawls set not_followed = not_followed - '{max_pages,max_depth,long_chain,led_back}'::text[]
       where run = ${run}`,
    );
  }

  /** The run's stored pages, a batch at a time. A body is read if the page has no stored links, or with `bodies`. */
  async *pages(run: number, total: number, bodies: boolean): AsyncGenerator<StoredLinks[]> {
    for (let after = 0; after < total; ) {
      const rows = await this.db.rows<Omit<StoredLinks, 'body'> & { accepted: boolean | null; body: BodyId | null }>(
        `select u.seq, p.accepted, ${LINKING_PAGE}, l.links::json as groups, ${HEADERS} as headers,
           case when $4 or l.links is null then ${BODY_ID} end as body
         from (select *, sum(size) over (order by seq) - size as before from steadfetch.urls
           where run = $1 and seq > $2 and seq <= $3) u
         left join lateral (select * from steadfetch.responses where run = $1 and seq = u.seq limit 1) p on true
         left join lateral (select links from steadfetch.page_links where run = $1 and seq = u.seq limit 1) l on true
         where before < ${BATCH_BYTES} order by u.seq`,
        [run, after, Math.min(after + BATCH_PAGES, total), bodies],
      );
      after = rows.at(-1)?.seq ?? total;
      const stored = rows.filter(({ accepted }) => accepted);
      yield await Promise.all(
        stored.map(async (page) => ({ ...page, body: page.body && (await this.bodies.bytes(page.body)) })),
      );
    }
  }

  /** Replaces the links of stored pages, and follows them. Null if the run has been cancelled. */
  followAgain(
    producer: string,
    pages: { seq: number; all_links: string; link_counts: LinkCounts }[],
  ): Promise<Work | null> {
    return this.db.call('follow_again', producer, safeJson(pages));
  }

  /** Records that the links of all stored pages have been followed under these options. */
  async followed(run: number, options: CrawlBounds): Promise<void> {
    await this.db.rows(
      'update steadfetch.crawls set options = $2, has_new_links = false from steadfetch.lock_intake($1) where run = $1',
      [run, safeJson(options)],
    );
  }

  /** Records what the patterns did to the sitemaps of an input, and how many of its URLs max_pages turned away. */
  async countInput(run: number, counts: LinkCounts, capped: number): Promise<void> {
    await this.db.rows('select steadfetch.count_links($1, array[$2::json]) from steadfetch.lock_intake($1)', [
      run,
      safeJson(counts),
    ]);
    await this.db.rows('update steadfetch.crawls set capped_inputs = $2 where run = $1', [run, capped]);
  }

  /** Whether a claimed URL that was redirected to `url` goes on. `note_redirect` explains the answers. */
  readonly noteRedirect = batched((asked: { ticket: number; url: string; waited: boolean }[]) =>
    this.db.call<('go' | 'wait' | 'duplicate')[]>(
      'note_redirects',
      asked.map(({ ticket }) => ticket),
      asked.map(({ url }) => url),
      asked.map(({ waited }) => waited),
    ),
  );

  /** Whether each rule and pattern that has been tried has matched. */
  async matched(run: number): Promise<Record<string, boolean>> {
    const [row] = await this.db.rows<Pick<LinkCounts, 'matched'>>(
      'select matched from steadfetch.crawls where run = $1',
      [run],
    );
    return row?.matched ?? {};
  }

  /** The paths to which at least `least` URLs were redirected, the most first. */
  redirectTargets(run: number, least: number, most: number): Promise<{ target: string; urls: number }[]> {
    return this.db.rows(
      `select target, count(*) as urls from steadfetch.redirects where run = $1
       group by target having count(*) >= $2 order by urls desc, target limit $3`,
      [run, least, most],
    );
  }

  /** One row for each page and link, read a batch at a time. `through` is the place of the last page that is read. */
  async *links(run: { id: number; name: string }, broken: boolean, through?: number): AsyncGenerator<Link> {
    for await (const [after, last] of this.#pageRanges(run.id, through))
      yield* await this.db.call<Link[]>('links_between', run.name, after, last, broken);
  }

  /** The first URLs that failed with no successful answer, each with the page on which it was first found. */
  deadLinks(run: number, most: number): Promise<Omit<Link, 'text'>[]> {
    return this.db.rows(
      `select url, state, reason, http_status, (select url from steadfetch.urls where run = $1 and seq = u.found_on) as found_on
       from steadfetch.urls u
       where run = $1 and reason is not null and state = 'failed' and found_on is not null
         and coalesce(http_status, 0) not between 200 and 299
       order by seq limit $2`,
      [run, most],
    );
  }

  /** One row for each page and link that was not followed, read a batch at a time. */
  async *leftOut(run: number, through?: number): AsyncGenerator<LeftOutLink> {
    for await (const [after, last] of this.#pageRanges(run, through))
      yield* await this.db.call<LeftOutLink[]>('left_out_between', run, after, last);
  }

  /** Those of them that `search` finds, on the first `mostPages` whose links hold its text. `hasMore` says that others do. */
  async searchLeftOut(
    run: number,
    search: string,
    mostPages: number,
  ): Promise<{ links: LeftOutLink[]; hasMore: boolean }> {
    const values: unknown[] = [run, mostPages + 1];
    const holdsText = searchCondition('links', search, (value) => `$${values.push(value)}`);
    const pages = await this.db.rows<{ seq: number }>(
      `select seq from steadfetch.page_links where run = $1 and ${holdsText} order by seq limit $2`,
      values,
    );
    const matches = searchMatcher(search);
    const links: LeftOutLink[][] = [];
    for (const { seq } of pages.slice(0, mostPages)) {
      const ofPage = await this.db.call<LeftOutLink[]>('left_out_between', run, seq - 1, seq);
      links.push(ofPage.filter(({ url }) => matches(url)));
    }
    return { links: links.flat(), hasMore: pages.length > mostPages };
  }

  /** Up to `most` of a run's URLs, one from each equal part of it. The hash keeps the choice out of step with a site's own order. */
  async sampleUrls({ id, total }: { id: number; total: number }, most: number): Promise<string[]> {
    const rows = await this.db.rows<{ url: string }>(
      `select url from generate_series(1, $2::int, $3::int) first, lateral (
         select url from steadfetch.urls where run = $1 and seq = first + (hashint4(first) & 2147483647) % $3 limit 1) u`,
      [id, total, Math.max(1, Math.ceil(total / most))],
    );
    return rows.map(({ url }) => url);
  }

  /** Ranges of a run's pages, each with about a batch of stored links. */
  async *#pageRanges(run: number, through = 2 ** 31 - 1): AsyncGenerator<[after: number, last: number]> {
    for (let after = 0; ; ) {
      const [range] = await this.db.rows<{ last: number | null }>(
        `select max(seq) as last from (
           select seq, sum(octet_length(links)) over (order by seq) - octet_length(links) as before
           from (select * from steadfetch.page_links where run = $1 and seq > $2 and seq <= $3 order by seq limit ${BATCH_PAGES}) next) l
         where before < ${BATCH_LINK_BYTES}`,
        [run, after, through],
      );
      if (!range?.last) return;
      yield [after, range.last];
      after = range.last;
    }
  }
}
