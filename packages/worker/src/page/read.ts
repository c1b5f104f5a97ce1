import { isSignedIn } from '@steadfetch/config';
import { Page } from '@steadfetch/content';
import { type Answer, type FoundLinks, type Headers, header, type JsonObject, type Settings } from '@steadfetch/core';
import { type Body, type Claim, type EarlierPage, type StoredPage, safeJson } from '@steadfetch/store';
import type { Run } from '../process/controls.ts';
import type { Hooks } from './hooks.ts';
import { type CrawlClaim, linkDirectivesOf, linksToCommit, readsLinks } from './links.ts';
import { isEmpty, type PageInput, type Reading, type ResultFields } from './reading/content.ts';
import { hasChanged, rulesHashOf, unchangedAnswer } from './since.ts';
import { tallyOf } from './tally.ts';

/** A successful answer, and what is known of the URL that it answers. */
export interface Arrival {
  url: string;
  finalUrl: string;
  answer: Answer;
  isLoginForm?: boolean;
  run: Run;
  settings: Settings;
  /** Left out where neither a crawl nor a hook needs it. */
  claim: (Pick<Claim, 'idem_key' | 'meta' | 'found_on'> & CrawlClaim) | undefined;
  /** The number of the attempt, from 1. */
  attempt: number;
  /** The same request's page in the run named in `--since`. */
  earlier: EarlierPage | null;
}

export interface PageToStore {
  type: 'page';
  fields: StoredPage;
  body: Body | null;
}

/** `kept` is the page to keep under `store: body`, so that other rules can be tried on it with no request. */
type RejectedPage = Exclude<Reading, { type: 'read' }> & { kept?: PageToStore };

export const NO_LINKS: FoundLinks = { links: [], nofollow: false, rules: {} };

/** Whether `readPage` might find a successful answer invalid. */
export const canReject = ({ expect, extract, parser }: Settings): boolean =>
  parser !== null || !isEmpty(expect) || !isEmpty(extract);

/** Links go by the targets of the host that the page is on, also where a redirect has led there from another. */
export function crawlOf(
  run: Pick<Run, 'options' | 'rules'>,
  finalUrl: string,
  { request, seed }: Pick<Claim, 'request' | 'seed'>,
): PageInput['crawl'] {
  if (!readsLinks(run)) return null;
  const { links, next } = run.rules.forPage(finalUrl);
  const signedIn = isSignedIn(run.rules, finalUrl, request?.headers ?? seed?.request?.headers);
  return { follow: run.options.follow, checkLinks: run.options.checkLinks, signedIn, links, next };
}

/** Gives an answer its meaning: its data, whether it is the page that was wanted and has changed, and its links. */
export async function readPage(arrival: Arrival, hooks: Hooks): Promise<PageToStore | RejectedPage> {
  const { url: askedUrl, finalUrl, isLoginForm = false, run, settings, claim, earlier } = arrival;
  const unchanged = arrival.answer.status === 304 ? earlier : null;
  const answer = unchanged ? unchangedAnswer(arrival.answer, unchanged) : arrival.answer;
  const input = { url: finalUrl, askedUrl, isLoginForm, answer, crawl: claim ? crawlOf(run, finalUrl, claim) : null };
  // A 304 for a page whose body was not kept leaves only its earlier data.
  const reading: Reading =
    unchanged && !unchanged.has_body
      ? { type: 'read', data: unchanged.data, links: null, followed: [] }
      : await hooks.reader.read(input, settings, () => resultFieldsOf(arrival, answer));

  const page = new Page(finalUrl, answer, settings.charset);
  const { link } = answer.headers;
  const fields: StoredPage = {
    content_type: page.contentType,
    etag: header(answer.headers, 'etag'),
    last_modified: header(answer.headers, 'last-modified'),
    link: link && /next/i.test(String(link)) ? [link].flat().join(', ') : undefined,
    rules_hash: settings.store === 'body' ? undefined : rulesHashOf(settings),
    changed: hasChanged(answer, (reading.type === 'read' && reading.data) || {}, earlier, settings),
    link_directives: keptHeadersOf(answer.headers),
  };
  const toStore: PageToStore = { type: 'page', fields, body: settings.store === 'body' ? page.stored() : null };
  if (reading.type !== 'read') return toStore.body ? { ...reading, kept: toStore } : reading;

  const { data, links, followed } = reading;
  fields.data = storedData(data, settings);
  fields.tally = tallyOf(data, settings);
  if (claim && (links || followed.length > 0))
    Object.assign(fields, linksToCommit({ ...arrival, answer }, claim, links ?? NO_LINKS, followed));
  return toStore;
}

/** The headers that are stored with a page: those that steer its links, and the one that names its file. */
function keptHeadersOf(headers: Headers): Headers | undefined {
  const [directives, disposition] = [linkDirectivesOf(headers), header(headers, 'content-disposition')];
  return disposition ? { ...directives, 'content-disposition': disposition } : directives;
}

/** A page has data only where rules or a parser applied to it, which is how `change` knows to compare that. */
export const storedData = (data: JsonObject | null, { parser }: Settings): string | undefined =>
  data === null || (isEmpty(data) && parser === null) ? undefined : safeJson(data);

function resultFieldsOf({ url, run, settings, claim, attempt, earlier }: Arrival, answer: Answer): ResultFields {
  const changed = hasChanged(answer, {}, earlier, settings);
  return {
    run_id: run.name,
    idem_key: claim?.idem_key ?? '',
    url,
    state: 'ok',
    reason: null,
    error: null,
    attempts: attempt,
    changed,
    // The stored `change` also depends on the data that the hook has yet to return.
    change: !earlier ? 'new' : changed ? 'changed' : 'same',
    fetched_at: new Date().toISOString(),
    meta: claim?.meta ?? {},
    depth: claim?.depth ?? 0,
    found_on: claim?.found_on ?? null,
    warc_file: null,
    warc_offset: null,
    warc_length: null,
  };
}
