import { isSignedIn } from '@steadfetch/config';
import { Page } from '@steadfetch/content';
import type { Answer, FoundLinks, JsonObject, Settings } from '@steadfetch/core';
import {
  type Claim,
  digestOf,
  inlineForm,
  type NewBody,
  type NewPage,
  type NewResponse,
  rulesHashOf,
  safeJson,
} from '@steadfetch/store';
import type { LoadedRun } from '../process/controls.ts';
import type { Attempt } from '../request/attempt.ts';
import { filledOf } from './filled.ts';
import type { PageHooks } from './hooks.ts';
import { keptHeadersOf } from './kept-headers.ts';
import { linksToCommit, readsLinks } from './links.ts';
import { isEmpty, type PageInput, type Reading, type ResultFields } from './reading/content.ts';
import { sharedBody } from './since.ts';

/** `toArchive` is the answer whose body is still to become a WARC record. */
export type PageToStore = NewPage & { toArchive?: Answer };

type PageReading =
  | { type: 'read'; page: PageToStore }
  /** `rejected` is kept so that its fields are counted, and under `store: body` so that other rules can be tried on it. */
  | (Exclude<Reading, { type: 'read' }> & { rejected?: PageToStore });

export const NO_LINKS: FoundLinks = { links: [], nofollow: false, rules: {} };

/** Whether `readPage` might find a successful answer invalid. */
export const canReject = ({ expect, extract, parser }: Settings): boolean =>
  parser !== null || !isEmpty(expect) || !isEmpty(extract);

/** Links go by the targets of the host that the page is on, also where a redirect has led there from another. */
export function crawlOf(
  run: Pick<LoadedRun, 'options' | 'rules'>,
  { url, finalUrl }: { url: string; finalUrl: string },
  { request, seed }: Pick<Claim, 'request' | 'seed'>,
): PageInput['crawl'] {
  if (!readsLinks(run)) return null;
  const { links, next } = run.rules.forPage(finalUrl);
  const signedIn = isSignedIn(run.rules, finalUrl, request?.headers ?? seed?.request?.headers);
  const repeatable = next && request?.method !== undefined && { request: { ...request, url } };
  return { follow: run.options.follow, checkLinks: run.options.checkLinks, signedIn, links, next, ...repeatable };
}

/** Gives an answer its meaning: its data, whether it is the page that was wanted, and its links. `settings` are those of the URL that answered. */
export async function readPage(
  attempt: Attempt,
  answer: Answer,
  settings: Settings,
  hooks: PageHooks,
): Promise<PageReading> {
  const { url, showsLoginForm: isLoginForm, run, claim, earlier, runtime } = attempt;
  const finalUrl = attempt.hop.url;
  const digest = settings.store === 'status' ? undefined : digestOf(answer.body);
  const crawl = claim ? crawlOf(run, { url, finalUrl }, claim) : null;
  const input = { url: finalUrl, askedUrl: url, isLoginForm, answer, crawl };
  const was =
    settings.parser !== null && earlier ? await runtime.withStore((store) => store.responses.data(earlier)) : null;
  const reading = await hooks.reader.read(input, settings, () => resultFieldsOf(attempt, digest, was ?? null));

  const content = new Page(finalUrl, answer, settings.charset);
  const response: NewResponse = {
    content_type: content.contentType,
    headers: keptHeadersOf(answer.headers),
    digest,
    rules_hash: rulesHashOf(settings),
  };
  const page: PageToStore = { response, size: 0 };
  if (settings.store === 'body') {
    page.size = answer.body.length;
    page.body = bodyOf(attempt, content, digest, settings);
    if (!page.body) page.toArchive = answer;
  }
  if (reading.type !== 'unreadable') response.filled = filledOf(reading.data ?? null, settings, reading);
  if (reading.type !== 'read')
    return settings.store === 'body' || response.filled ? { ...reading, rejected: page } : reading;

  const { data, links, followed } = reading;
  response.data = storedData(data, settings);
  page.size += response.data?.length ?? 0;
  if (claim && (links || followed.length > 0)) {
    const sameBody = answer.body.length > 0 && digest === claim.found_on_digest;
    page.links = linksToCommit({ url, finalUrl, run, sameBody }, claim, links ?? NO_LINKS, followed);
  }
  return { type: 'read', page };
}

/** Undefined where the body needs a record in the run's archive. */
function bodyOf(
  { run, earlier }: Attempt,
  content: Page,
  digest: string | undefined,
  settings: Settings,
): NewBody | undefined {
  const shared = earlier?.digest === digest && earlier ? sharedBody(earlier, run) : undefined;
  if (run.rules.archive) return shared && { ...shared, charset: settings.charset };
  const { text, raw } = content.stored();
  const form = inlineForm({ text, raw });
  return shared?.form === form ? shared : { type: 'inline', form, text, raw };
}

/** A page has data only where rules or a parser applied to it, which is how `change` knows to compare that. */
export const storedData = (data: JsonObject | null, { parser }: Settings): string | undefined =>
  data === null || (isEmpty(data) && parser === null) ? undefined : safeJson(data);

function resultFieldsOf(
  { url, run, claim, number, earlier }: Attempt,
  digest: string | undefined,
  was: JsonObject | null,
): ResultFields {
  // The stored `change` goes by the data, which the parser has yet to return. Until then only the bodies can be compared.
  const change = !earlier ? 'new' : digest !== undefined && digest === earlier.digest ? 'same' : 'changed';
  return {
    run_id: run.name,
    idem_key: claim?.idem_key ?? '',
    url,
    state: 'ok',
    reason: null,
    error: null,
    attempts: number,
    changed: change !== 'same',
    change,
    was,
    fetched_at: new Date().toISOString(),
    meta: claim?.meta ?? {},
    depth: claim?.depth ?? 0,
    found_on: claim?.found_on ?? null,
    warc_file: null,
    warc_offset: null,
    warc_length: null,
  };
}
