import { UrlFilter } from '@steadfetch/config';
import { ArchiveError, type Ending, messageOf, UnusableError } from '@steadfetch/core';
import {
  type Fault,
  HAND_BACK,
  invalidContent,
  type Known,
  type NotSent,
  pastDeadline,
  type Success,
  unreadableContent,
} from '@steadfetch/policy';
import { isPage } from '@steadfetch/transport';
import { BrowserVisit } from '../browser/visit.ts';
import { type PageHooks, requireHooks } from '../page/hooks.ts';
import { largePage } from '../page/large.ts';
import { readsLinks } from '../page/links.ts';
import { canReject, type PageToStore, readPage } from '../page/read.ts';
import { confirmedPage, standsAsItIs, validatorsOf } from '../page/since.ts';
import { settingsOfUrl } from '../request/file-settings.ts';
import { followRedirects } from '../request/redirects.ts';
import { reportCheck } from '../request/report.ts';
import type { Sent } from '../request/round-trip.ts';
import type { JobAttempt } from './attempt.ts';
import { readEarlier, reuseCopy } from './copies.ts';
import { skipIfDuplicate } from './duplicates.ts';
import { probeHost } from './probe.ts';

/** A URL fails when this many workers, or browsers, have died on it. */
const MOST_CRASHES = 10;

/** `pastUnsafe` is set where a rendered page went on after a request that is unsafe to repeat. */
export type AttemptOutcome =
  Sent<Success<PageToStore> | (RejectedPage & { pastUnsafe?: boolean })> | NotSent | Known<PageToStore>;

/** `rejected` is a page that was read and rejected, and whose body is to be stored if its URL fails. */
type RejectedPage = Fault & { rejected?: PageToStore };

/** Makes one attempt at a URL: its requests, and the reading of its page. `crashes` counts the workers that died on it. */
export async function makeAttempt(attempt: JobAttempt, crashes: number, hooks: PageHooks): Promise<AttemptOutcome> {
  try {
    return whyNotToBegin(attempt, crashes) ?? (await fetchAndRead(attempt, hooks));
  } catch (error) {
    return outcomeOfError(attempt, error);
  }
}

/** No exception is the URL's fault, so none fails it. Unless this worker is stopping, the run is blocked and says why. */
export function outcomeOfError({ runtime, job }: JobAttempt, error: unknown): NotSent {
  if (error instanceof UnusableError)
    return { type: 'block', block: { cause: 'unusable', route: error.route, reason: error.message } };
  if (runtime.aborted.aborted || error instanceof ArchiveError) return HAND_BACK;
  runtime.log.error({ url: job.url, err: error }, 'steadfetch met an error of its own');
  const reason =
    `steadfetch met an error of its own at ${job.url} (${messageOf(error)}). ` +
    "This is a bug, and the worker's log has its stack; please report it";
  return { type: 'block', block: { cause: 'internal_error', reason } };
}

function whyNotToBegin(
  { runtime, run, settings, checkpoint, history, session }: JobAttempt,
  crashes: number,
): NotSent | null {
  const fail = (reason: Ending['reason'], error: string | null): NotSent => ({
    type: 'fail',
    ending: { reason, layer: null, error },
  });
  if (checkpoint.sending)
    return fail('unsafe_to_retry', 'its worker stopped while the request was on its way, and it may have arrived');
  if (crashes >= MOST_CRASHES) return fail('worker_crashed', `${crashes} workers died while they held this URL`);
  if ((checkpoint.crashes ?? 0) >= MOST_CRASHES)
    return fail('worker_crashed', `the browser crashed ${checkpoint.crashes} times on this page`);
  if (run.queue !== runtime.queue || run.state !== 'running') return HAND_BACK;
  if (pastDeadline(history, settings, runtime.controls.clockOf(run))) return fail('deadline_exceeded', null);
  // A step that waited between two redirects has begun, so its session's bounds no longer stop it.
  const why =
    session && (session.state.broken ?? (checkpoint.hop ? null : session.whyOver(settings, runtime.controls.now())));
  return why ? { type: 'session_over', why, layer: null } : null;
}

async function fetchAndRead(attempt: JobAttempt, hooks: PageHooks): Promise<AttemptOutcome> {
  const { runtime, run, job, settings, earlier } = attempt;
  requireHooks(run, settings, hooks);
  const reused = earlier && settings.max_age_seconds > 0 && (await reuseCopy(attempt, hooks));
  if (reused) return reused;
  const prevented = job.probeUrl && (await probeHost(attempt, job.probeUrl, hooks));
  if (prevented) return prevented;
  if (job.kind) return checkLink(attempt);

  if (attempt.method === 'GET' && (readsLinks(run) || attempt.claim?.seed))
    attempt.beforeRedirect = (url) => skipIfDuplicate(runtime, run.rules, job, url);
  if (earlier && !settings.render && attempt.hop.method === 'GET') {
    const url = earlier.final_url ?? job.url;
    const headers = validatorsOf(earlier, settingsOfUrl(run.rules, job.url, url, attempt.claim), run);
    attempt.validators = headers && { url, headers };
  }
  // A redirect may lead to a path that has rules of its own.
  if (canReject(settings) || run.rules.hasPathTargets) attempt.purpose = 'page_to_check';

  let outcome = await loadPage(attempt, hooks);
  if ('roundTrip' in outcome && needsBrowser(attempt, outcome)) {
    await runtime.gate.reportRun(outcome.roundTrip.permit, { run: null });
    attempt.restartAt(attempt.start, attempt.method, attempt.headers);
    attempt.inBrowser = true;
    // A later job would begin with plain HTTP again, and under a low rate would never get further.
    attempt.waitsInPlace = true;
    outcome = await loadPage(attempt, hooks);
  }
  if (!('roundTrip' in outcome)) return outcome;
  await reportCheck(runtime, outcome);
  if (outcome.type === 'success')
    outcome.page.goodProbe = attempt.hop.count === 0 && !attempt.claim?.request && !attempt.session?.name;
  return outcome;
}

async function loadPage(attempt: JobAttempt, hooks: PageHooks): Promise<AttemptOutcome> {
  // A browser opens a URL; it cannot send a record's method and body.
  const visit = attempt.inBrowser && attempt.method === 'GET' ? new BrowserVisit(attempt, hooks) : null;
  const fetched = await (visit ? visit.run() : followRedirects(attempt));
  if (!('roundTrip' in fetched)) return fetched;
  const judged = fetched.type === 'success' ? await read(attempt, fetched, hooks) : fetched;
  return visit ? visit.conclude(judged) : judged;
}

/** Under `render: auto`, an HTML page that was read and found wanting may be one that its scripts complete. */
function needsBrowser({ settings, method }: JobAttempt, outcome: Success<unknown> | RejectedPage): boolean {
  if (settings.render !== 'auto' || method !== 'GET' || outcome.type !== 'fault') return false;
  return 'rejected' in outcome && outcome.run === 'failure' && outcome.answer !== null && isPage(outcome.answer);
}

async function checkLink(attempt: JobAttempt): Promise<AttemptOutcome> {
  const { job, run } = attempt;
  // The user may have excluded the URL since its copy was made.
  if (job.kind === 'recheck' && !new UrlFilter(run.options).allows(job.url, new Set()))
    return { type: 'known', page: { size: 0 } };
  const outcome = await followRedirects(attempt);
  if (outcome.type !== 'success') return outcome;
  return { ...outcome, page: { size: 0 } };
}

/** Turns an answer into the page to store, or into a fault if `expect` or a hook rejects it. */
async function read(
  attempt: JobAttempt,
  { page: answer, roundTrip }: Sent<Success>,
  hooks: PageHooks,
): Promise<Sent<Success<PageToStore> | RejectedPage>> {
  const { run, job, claim, earlier } = attempt;
  const settings = settingsOfUrl(run.rules, job.url, attempt.hop.url, claim);
  if (answer.large)
    return { type: 'success', page: largePage(attempt.hop.url, answer, answer.large, settings), roundTrip };
  const confirmed = answer.status === 304 ? earlier : null;
  if (confirmed && standsAsItIs(confirmed, settings, run))
    return { type: 'success', page: confirmedPage(answer, confirmed, settings, run), roundTrip };
  const whole = confirmed ? await readEarlier(attempt, answer, confirmed) : answer;
  const reading = await readPage(attempt, whole, settings, hooks);
  if (reading.type === 'read') return { type: 'success', page: reading.page, roundTrip };
  const known = { settings, history: attempt.history, exit: roundTrip.exit };
  const fault =
    reading.type === 'invalid'
      ? invalidContent(answer, reading.why, known, Math.random)
      : unreadableContent(answer, reading.why);
  return { ...fault, rejected: reading.rejected, roundTrip };
}
