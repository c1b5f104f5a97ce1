// What a job takes from its URL's last good copy.
import { type Answer, ArchiveError, type EarlierPage, type Settings } from '@steadfetch/core';
import type { Known, NotSent } from '@steadfetch/policy';
import { rulesHashOf, type Store, ungroupLinks } from '@steadfetch/store';
import type { PageHooks } from '../page/hooks.ts';
import { linksToCommit, readsLinks } from '../page/links.ts';
import { type PageToStore, readPage } from '../page/read.ts';
import { confirmedAnswer, confirmedPage, sharedBody, standsAsItIs } from '../page/since.ts';
import { settingsOfUrl } from '../request/file-settings.ts';
import type { JobAttempt } from './attempt.ts';
import { skipIfDuplicate } from './duplicates.ts';

/** The answer that a 304 stands for. While the archive cannot give its body the job waits, so that the page is not fetched twice. */
export async function readEarlier({ runtime, run }: JobAttempt, answer: Answer, earlier: EarlierPage): Promise<Answer> {
  const read = (): ReturnType<Store['responses']['answer']> =>
    runtime.withStore((store) => store.responses.answer(earlier));
  const wanted = (): boolean => !runtime.draining && runtime.controls.peek(run.id)?.state === 'running';
  const stored = await runtime.archiveOutages.retry(run.id, read, wanted, runtime.aborted);
  if (!stored) throw new ArchiveError('the earlier page has been removed');
  return confirmedAnswer(answer, stored);
}

/** The copy's own data and links, for a page whose body cannot give them again. */
async function withStoredLinks(
  attempt: JobAttempt,
  copy: EarlierPage,
  settings: Settings,
): Promise<PageToStore | null> {
  const { runtime, run, url, claim } = attempt;
  const page = confirmedPage({ headers: {} }, copy, settings, run);
  const groups = await runtime.withStore((store) => store.copies.links(copy));
  if (!groups || !claim) return readsLinks(run) ? null : page;
  const { found, records } = ungroupLinks(groups);
  return {
    ...page,
    links: linksToCommit({ url, finalUrl: attempt.hop.url, run, sameBody: false }, claim, found, records),
  };
}

/** Null where the copy does not hold all that this run wants of the page, or its rules reject it. */
async function pageFrom(attempt: JobAttempt, copy: EarlierPage, hooks: PageHooks): Promise<PageToStore | null> {
  const { run, job, claim } = attempt;
  const settings = settingsOfUrl(run.rules, job.url, attempt.hop.url, claim);
  if (standsAsItIs(copy, settings, run)) return confirmedPage({ headers: {} }, copy, settings, run);
  const lacksBody = settings.store === 'body' && !sharedBody(copy, run);
  if ((!copy.form || settings.render) && !lacksBody && copy.rules_hash === rulesHashOf(settings))
    return withStoredLinks(attempt, copy, settings);
  if (!copy.form) return null;
  const answer = await readEarlier(attempt, { type: 'answer', status: 200, headers: {}, body: Buffer.alloc(0) }, copy);
  const reading = await readPage(attempt, answer, settings, hooks);
  // A WARC record needs the response that it records.
  return reading.type === 'read' && !reading.page.toArchive ? reading.page : null;
}

/** The outcome of a URL whose copy is within `max_age_seconds`, or null if it is to be requested. */
export async function reuseCopy(attempt: JobAttempt, hooks: PageHooks): Promise<Known<PageToStore> | NotSent | null> {
  const { runtime, run, job, settings, earlier, hop } = attempt;
  const confirmedAt = earlier?.confirmed_at;
  if (!earlier || !confirmedAt || runtime.controls.now() - confirmedAt >= settings.max_age_seconds * 1000) return null;
  // A session's later steps may need what this one does.
  if (attempt.session?.name || hop.count > 0) return null;

  attempt.hop = { ...hop, url: earlier.final_url ?? hop.url };
  const page = await pageFrom(attempt, earlier, hooks);
  if (!page?.response) {
    attempt.hop = hop;
    return null;
  }
  Object.assign(page.response, { at_ms: confirmedAt, http_status: earlier.http_status });
  const isLinked = earlier.final_url && (readsLinks(run) || attempt.claim?.seed);
  const duplicate = isLinked ? await skipIfDuplicate(runtime, run.rules, job, new URL(attempt.hop.url)) : null;
  return duplicate ?? { type: 'known', page };
}
