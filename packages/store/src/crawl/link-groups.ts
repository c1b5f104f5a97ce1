// A page's links as the ledger takes them. Sorting them under a run's bounds does no I/O.
import {
  dropParams,
  isSignedIn,
  type Rules,
  repeatsSegment,
  type Seed,
  scopeTest,
  signsOut,
  UrlFilter,
} from '@steadfetch/config';
import { type Bound, type FoundLink, type FoundLinks, hostOf, type RunOptions, type UrlRecord } from '@steadfetch/core';
import { type Addition, additionOf, type RequestDetails } from '../addition.ts';
import { digestOf } from '../results/bodies.ts';

/** The ledger applies max_depth and max_pages itself. */
type PageBound = Exclude<Bound, 'max_depth' | 'max_pages'>;

/**
 * How many links each bound turned away, where that is not zero. `long_chain` counts those of `max_depth` that lie past
 * the 10,000th page of a chain. `led_back` counts the next pages, under `--follow next`, that the run already had.
 */
export type LinksNotFollowed = Partial<Record<Bound | 'long_chain' | 'led_back', number>>;

/** Links that differ only in their URL. Where it has no `priority`, `request_class` or `meta`, they get their page's. */
export interface LinkGroup extends Omit<Addition, 'url' | 'depth' | 'priority'> {
  priority?: number;
  /** A `parser` link was given by the user's code, and has no default scope or depth. */
  kind: FoundLink['kind'] | 'parser';
  /** How much deeper than their page they are. */
  step: 0 | 1;
  /** What turned them away. */
  left_out?: PageBound | 'links_rule';
  urls: string[];
  /** Their texts, under --check-links or where they sign out. */
  texts?: string[];
}

/** How many of a page's links each bound turned away, and whether each rule and pattern matched one. */
export interface LinkCounts {
  not_followed: LinksNotFollowed;
  matched: Record<string, boolean>;
}

/** A page's links as a commit carries them. The SQL type `linking_page` explains them. */
export interface PageLinks {
  all_links: string;
  links: LinkGroup[];
  links_depth: number;
  link_counts?: LinkCounts;
}

/** A page of a crawl, with what its links inherit. */
export interface LinkingPage {
  url: string;
  finalUrl: string;
  request: RequestDetails | null;
  session: string | null;
  /** Its body is that of the page that it was found on. */
  sameBody: boolean;
  /** The input that it descends from. Null for an input. */
  seed: (Seed & { request: RequestDetails | null; inSession: boolean }) | null;
}

export const includeName = (pattern: string): string => `--include ${pattern}`;
export const ruleName = (rule: string): string => `the links rule ${rule}`;
export const NEXT_PAGE = 'the next page';

const filters = new WeakMap<RunOptions, UrlFilter>();
const originOf = (url: string): string => url.slice(0, url.indexOf('/', url.indexOf('//') + 2));

/** Groups a page's links, and the `records` that its parser follows, and marks those that the run's bounds turn away. */
export function groupLinks(
  page: LinkingPage,
  found: FoundLinks,
  records: UrlRecord[],
  { rules, options }: { rules: Rules; options: RunOptions },
): { groups: LinkGroup[]; counts: LinkCounts } {
  const filter = filters.get(options) ?? new UrlFilter(options);
  filters.set(options, filter);
  const seed = page.seed ?? page;
  const inScope = scopeTest(options.scope ?? 'host', seed);
  const nofollow = found.nofollow && rules.for(hostOf(page.finalUrl)).settings.robots === 'obey';
  const [notFollowed, included]: [LinksNotFollowed, Set<string>] = [{}, new Set()];
  const groups = new Map<string, LinkGroup>();

  const signedIn = isSignedIn(rules, page.finalUrl, page.request?.headers ?? seed.request?.headers);

  const boundOf = (url: string, kind: LinkGroup['kind'], step: 0 | 1, text: string): PageBound | undefined => {
    // A cursor and a parser's URL are the user's instructions, and no links that the page offers.
    const isOffered = kind !== 'cursor' && kind !== 'parser';
    if (isOffered && signsOut(url, text) && (signedIn || isSignedIn(rules, url))) return 'sign_out';
    // A file is part of its page's data, so the bounds that choose pages do not apply to it.
    if (kind === 'other' || kind === 'file') return undefined;
    if (isOffered && nofollow) return 'nofollow';
    if ((kind !== 'parser' || options.scope) && !inScope(url)) return 'scope';
    if (!filter.allows(url, included)) return 'pattern';
    // A `link` of step 0 is a rel=next, and no sign of a trap ends a chain of next pages.
    return kind === 'link' && step === 1 && (page.sameBody || repeatsSegment(url)) ? 'trap' : undefined;
  };
  /** A link keeps its page's route and session. Headers go only to the origin that they were given for. */
  const inherited = (url: string): Omit<UrlRecord, 'url'> => ({
    route: page.request?.route,
    session: page.session ?? undefined,
    headers: [page, seed].find((from) => originOf(from.url) === originOf(url))?.request?.headers,
  });
  /** The next page of a POST. Its body cannot be read without its type, so that goes to any origin. */
  const repeatedAt = (url: string, body: string | undefined): UrlRecord => {
    const type = page.request?.headers?.['content-type'];
    const headers: Record<string, string> = { ...inherited(url).headers, ...(type && { 'content-type': type }) };
    // A server answers a key that it knows with its first answer, so each page needs a key of its own.
    if ('idempotency-key' in headers)
      headers['idempotency-key'] = digestOf(`${seed.request?.headers?.['idempotency-key']} ${url} ${body}`).slice(
        0,
        32,
      );
    return { url, method: page.request?.method, headers, body };
  };
  const add = ({ url, ...own }: UrlRecord, kind: LinkGroup['kind'], step: 0 | 1, text = '', ruledOut = false): void => {
    // No bound is asked about a link that would be neither followed nor checked.
    const bound = ruledOut && !options.checkLinks ? undefined : boundOf(url, kind, step, text);
    if (bound) notFollowed[bound] = (notFollowed[bound] ?? 0) + 1;
    const left_out = bound ?? (ruledOut ? 'links_rule' : undefined);
    const name = `${kind} ${step} ${left_out} ${originOf(url)} ${kind === 'parser' || own.method ? JSON.stringify(own) : ''}`;
    let group = groups.get(name);
    if (!group) {
      const {
        url: _,
        depth: __,
        ...request
      } = additionOf({ ...inherited(url), ...own, ...(kind === 'file' && { isFile: true }), url }, hostOf(url), rules);
      group = {
        ...request,
        priority: own.priority,
        kind,
        step,
        left_out,
        urls: [],
        texts: options.checkLinks || left_out === 'sign_out' ? [] : undefined,
      };
      groups.set(name, group);
    }
    group.urls.push(url);
    group.texts?.push(text);
  };

  const seen = new Set<string>();
  for (const record of records) {
    const url = rules.pageUrl(record.url, record.method);
    seen.add(url);
    add({ ...record, url }, 'parser', 1);
  }
  const dropped = new Map<string, string[]>();
  const ruledOut = new Set(found.ruledOut);
  const others = [...ruledOut].map((url): FoundLink => ({ url, kind: 'other' }));
  for (const { url: whole, kind, sameDepth, text, repeats } of [...found.links, ...others]) {
    if (kind === 'file') {
      add({ url: whole }, kind, 1);
      seen.add(whole);
      continue;
    }
    if (repeats) {
      add(repeatedAt(whole, repeats.body), kind, sameDepth ? 0 : 1);
      continue;
    }
    const host = hostOf(whole);
    if (!dropped.has(host)) dropped.set(host, rules.for(host).settings.drop_params);
    const url = rules.pageUrl(kind === 'cursor' ? whole : dropParams(whole, dropped.get(host) ?? []));
    if (options.follow === 'next' && kind !== 'other' && url === page.finalUrl) notFollowed.led_back = 1;
    if (seen.has(url) || (url === page.finalUrl && !options.checkLinks)) continue;
    seen.add(url);
    add({ url }, url === page.finalUrl ? 'other' : kind, sameDepth ? 0 : 1, text, ruledOut.has(whole));
  }
  const matched = Object.fromEntries([
    ...Object.entries(found.rules).map(([rule, gave]) => [ruleName(rule), gave]),
    ...[...included].map((pattern) => [includeName(pattern), true]),
    ...(options.follow === 'next' && found.links.some(({ kind }) => kind === 'next' || kind === 'cursor')
      ? [[NEXT_PAGE, true]]
      : []),
  ]);
  return { groups: [...groups.values()], counts: { not_followed: notFollowed, matched } };
}

/** What `groupLinks` was given for these groups, so that they can be sorted again under other bounds. */
export function ungroupLinks(groups: LinkGroup[]): { found: FoundLinks; records: UrlRecord[] } {
  const ruledOut = groups.flatMap(({ left_out, urls }) => (left_out === 'links_rule' ? urls : []));
  const found: FoundLinks = {
    links: [],
    ruledOut,
    nofollow: groups.some((group) => group.left_out === 'nofollow'),
    rules: {},
  };
  const records: UrlRecord[] = [];
  for (const { kind, step, urls, texts, session, request, meta, priority, request_class } of groups) {
    const own = { session, priority, request_class, meta: meta && JSON.parse(meta), ...JSON.parse(request ?? '{}') };
    const repeats = own.method === undefined ? undefined : { body: own.body };
    for (const [index, url] of urls.entries()) {
      if (kind === 'parser') records.push({ ...own, url });
      else found.links.push({ url, kind, sameDepth: step === 0 || undefined, text: texts?.[index], repeats });
    }
  }
  return { found, records };
}
