import { createHash } from 'node:crypto';
import { extract, findLinks, Page, unmet } from '@steadfetch/content';
import {
  type Answer,
  header,
  hostOf,
  type JsonObject,
  messageOf,
  type Settings,
  type UrlJob,
  within,
} from '@steadfetch/core';
import {
  type Addition,
  additionOf,
  type Body,
  type Claim,
  type EarlierPage,
  type Entry,
  safeJson,
} from '@steadfetch/store';
import { dataOf, type Hooks } from './hooks.ts';
import type { Run } from './view.ts';

/** A success, and all that is known of the URL that it answers. */
export interface Arrival {
  job: UrlJob;
  run: Run;
  claim: Pick<Claim, 'idem_key' | 'attempts' | 'meta' | 'depth' | 'request' | 'session'> | undefined;
  settings: Settings;
  finalUrl: string;
  answer: Answer;
  earlier: EarlierPage | null;
}

export type PageFields = Pick<
  Entry,
  | 'final_url'
  | 'content_type'
  | 'data'
  | 'etag'
  | 'last_modified'
  | 'link'
  | 'recipe'
  | 'changed'
  | 'links'
  | 'links_later'
>;

/** Why the page is not what was wanted; or what to store of it. */
export type Reading = { invalid: string } | { invalid?: undefined; fields: PageFields; body?: Body };

const DEFAULT_LINK_DEPTH = 5;

const isEmpty = (record: object): boolean => Object.keys(record).length === 0;
const bytesOf = ({ text, raw }: Body): Buffer => raw ?? text ?? Buffer.alloc(0);
const bare = (host: string): string => host.replace(/^www\./, '');

const recipeOf = ({ extract, expect }: Settings, hook: Hooks['extract']): string =>
  createHash('sha256')
    .update(JSON.stringify([extract, expect, hook?.toString()]))
    .digest('base64url')
    .slice(0, 12);

/** The request headers that ask whether an earlier page has changed, if a 304 would leave enough to go on with. */
export function validatorsOf(
  earlier: EarlierPage,
  settings: Settings,
  run: Run,
  hook: Hooks['extract'],
): Record<string, string> | null {
  const sameData = earlier.recipe === recipeOf(settings, hook);
  const needsBody = settings.store === 'body' || run.options.follow !== undefined || !sameData;
  if (needsBody && !earlier.has_body) return null;
  const { etag, last_modified } = earlier;
  if (!etag && !last_modified) return null;
  return { ...(etag && { 'if-none-match': etag }), ...(last_modified && { 'if-modified-since': last_modified }) };
}

/** A 304 stands for the earlier page, with whatever headers it brings up to date. */
function revived(answer: Answer, earlier: EarlierPage): Answer {
  const kept = { etag: earlier.etag, 'last-modified': earlier.last_modified, link: earlier.link };
  const headers = {
    ...Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== null)),
    ...answer.headers,
  };
  return {
    ...answer,
    headers: { ...headers, 'content-type': earlier.content_type ?? undefined },
    body: bytesOf(earlier),
  };
}

function linksOf(page: Page, { job, run, claim, settings, finalUrl }: Arrival): PageFields {
  const { follow, maxDepth = follow === 'links' ? DEFAULT_LINK_DEPTH : Infinity } = run.options;
  if (!follow || !claim || claim.depth >= maxDepth) return {};
  const home = hostOf(job.url);
  // A site that sends its visitors to www., or from there, is still that site.
  const hosts = new Set([home, hostOf(finalUrl)].filter((host) => bare(host) === bare(home)));
  const origin = `${new URL(job.url).origin}/`;
  const { headers, route } = claim.request ?? {};
  const links = findLinks(page, follow, settings.next).flatMap((url): Addition[] => {
    const host = hostOf(url);
    if (!hosts.has(host) || url === finalUrl) return [];
    const record = {
      url,
      route,
      session: claim.session?.name ?? undefined,
      headers: url.startsWith(origin) ? headers : undefined,
    };
    return [additionOf(record, host, run.rules)];
  });
  return links.length > 0 ? { links, links_later: maxDepth !== Infinity } : {};
}

async function hooked(
  hook: NonNullable<Hooks['extract']>,
  page: Page,
  data: JsonObject,
  changed: boolean,
  arrival: Arrival,
): Promise<JsonObject> {
  const { job, run, claim, finalUrl } = arrival;
  const { raw } = page.stored();
  const answering = hook({
    run_id: run.name,
    idem_key: claim?.idem_key ?? '',
    url: job.url,
    final_url: finalUrl,
    state: 'ok',
    reason: null,
    error: null,
    http_status: arrival.answer.status,
    attempts: (claim?.attempts ?? 0) + 1,
    content_type: page.contentType,
    body: page.text,
    ...(raw && { body_base64: raw.toString('base64') }),
    data,
    changed,
    fetched_at: new Date().toISOString(),
    meta: claim?.meta ?? {},
    headers: page.answer.headers,
  });
  const seconds = arrival.settings.timeouts.total_seconds;
  if (answering instanceof Promise && !(await within(seconds * 1000, answering)))
    throw new Error(`it took longer than timeouts.total_seconds (${seconds})`);
  const value = await answering;
  return value === undefined ? data : dataOf(value);
}

/** Compares the bodies if the earlier run kept one, else what was extracted, else the validators. */
function hasChanged({ answer, earlier, settings }: Arrival, data: JsonObject): boolean {
  if (!earlier) return true;
  if (answer.status === 304) return false;
  if (settings.store !== 'status' && earlier.has_body) return !answer.body.equals(bytesOf(earlier));
  if (!isEmpty(data) || earlier.data) return safeJson(data) !== safeJson(earlier.data ?? {});
  const before = earlier.etag ?? earlier.last_modified;
  return before === null || before !== header(answer.headers, earlier.etag ? 'etag' : 'last-modified');
}

/** Gives a success its meaning: `extract`, the hook, `expect`, links, and whether it has changed. */
export async function readPage(arrival: Arrival, hook: Hooks['extract']): Promise<Reading> {
  const { settings, earlier, finalUrl } = arrival;
  const unchanged = arrival.answer.status === 304 ? earlier : null;
  const answer = unchanged ? revived(arrival.answer, unchanged) : arrival.answer;
  const page = new Page(finalUrl, answer, settings.charset);

  let data = unchanged?.data ?? {};
  if (!unchanged || unchanged.has_body) {
    data = isEmpty(settings.extract) ? {} : extract(page, settings.extract);
    try {
      if (hook) data = await hooked(hook, page, data, hasChanged(arrival, data), arrival);
    } catch (error) {
      return { invalid: `the extract hook rejected the page: ${messageOf(error)}` };
    }
    const invalid = unmet(page, settings.expect, data);
    if (invalid) return { invalid };
  }

  const { link } = answer.headers;
  const fields: PageFields = {
    final_url: finalUrl === arrival.job.url ? undefined : finalUrl,
    content_type: page.contentType,
    data: isEmpty(data) ? undefined : safeJson(data),
    etag: header(answer.headers, 'etag'),
    last_modified: header(answer.headers, 'last-modified'),
    link: link && /next/i.test(String(link)) ? [link].flat().join(', ') : undefined,
    recipe: settings.store === 'body' ? undefined : recipeOf(settings, hook),
    changed: hasChanged(arrival, data),
  };
  if (arrival.run.options.follow) Object.assign(fields, linksOf(page, arrival));
  return { fields, body: settings.store === 'body' ? page.stored() : undefined };
}
