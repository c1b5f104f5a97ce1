import { extract, findLinks, Page, unmet } from '@steadfetch/content';
import { type Answer, header, type JsonObject, messageOf, type Settings } from '@steadfetch/core';
import { type Body, type Claim, type EarlierPage, type StoredPage, safeJson } from '@steadfetch/store';
import type { Run } from '../process/controls.ts';
import { callExtract, type HookInput, type Hooks } from './hooks.ts';
import { type CrawlClaim, linkDirectivesOf, linksToCommit, readsLinks } from './links.ts';
import { hasChanged, rulesHashOf, unchangedAnswer } from './since.ts';

/** A successful answer, and what is known of the URL that it answers. */
export interface Arrival {
  url: string;
  finalUrl: string;
  answer: Answer;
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

/** The answer is not the page that was wanted. */
interface InvalidPage {
  type: 'invalid';
  why: string;
}

const isEmpty = (record: object): boolean => Object.keys(record).length === 0;

/** Whether `readPage` might find a successful answer invalid. */
export const canReject = ({ expect, extract }: Settings, hooks: Hooks): boolean =>
  hooks.extract !== undefined || !isEmpty(expect) || !isEmpty(extract);

/** Gives an answer its meaning: `extract`, the hook, `expect`, whether it has changed, and its links. */
export async function readPage(arrival: Arrival, hooks: Hooks): Promise<PageToStore | InvalidPage> {
  const { run, settings, claim, earlier } = arrival;
  const unchanged = arrival.answer.status === 304 ? earlier : null;
  const answer = unchanged ? unchangedAnswer(arrival.answer, unchanged) : arrival.answer;
  const page = new Page(arrival.finalUrl, answer, settings.charset);

  // A 304 for a page whose body was not kept leaves only its earlier data.
  let data = unchanged?.data ?? {};
  if (!unchanged || unchanged.has_body) {
    data = isEmpty(settings.extract) ? {} : extract(page, settings.extract);
    try {
      if (hooks.extract) data = await callExtract(hooks.extract, hookInputOf(arrival, page, data), settings);
    } catch (error) {
      return { type: 'invalid', why: `the extract hook rejected the page: ${messageOf(error)}` };
    }
    const why = unmet(page, settings.expect, data);
    if (why) return { type: 'invalid', why };
  }

  const { link } = answer.headers;
  const fields: StoredPage = {
    content_type: page.contentType,
    data: isEmpty(data) ? undefined : safeJson(data),
    etag: header(answer.headers, 'etag'),
    last_modified: header(answer.headers, 'last-modified'),
    link: link && /next/i.test(String(link)) ? [link].flat().join(', ') : undefined,
    rules_hash: settings.store === 'body' ? undefined : rulesHashOf(settings, hooks),
    changed: hasChanged(answer, data, earlier, settings),
    link_directives: linkDirectivesOf(answer.headers),
  };
  if (claim && readsLinks(run)) {
    // Links go by the targets of the host that the page is on, also where a redirect has led there from another.
    const found = findLinks(page, run.options, run.rules.forPage(page.url));
    Object.assign(fields, linksToCommit(arrival, claim, found, []));
  }
  return { type: 'page', fields, body: settings.store === 'body' ? page.stored() : null };
}

function hookInputOf(
  { url, run, settings, claim, attempt, earlier }: Arrival,
  page: Page,
  data: JsonObject,
): HookInput {
  const { raw } = page.stored();
  const changed = hasChanged(page.answer, data, earlier, settings);
  return {
    run_id: run.name,
    idem_key: claim?.idem_key ?? '',
    url,
    final_url: page.url,
    state: 'ok',
    reason: null,
    error: null,
    http_status: page.answer.status,
    attempts: attempt,
    content_type: page.contentType,
    body: page.text,
    ...(raw && { body_base64: raw.toString('base64') }),
    data,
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
    headers: page.answer.headers,
  };
}
