import { type Fault, invalidContent, type NotSent, type Success } from '@steadfetch/policy';
import type { PageHooks } from '../page/hooks.ts';
import { readPage } from '../page/read.ts';
import type { Attempt } from '../request/attempt.ts';
import { followRedirects } from '../request/redirects.ts';
import { reportCheck } from '../request/report.ts';
import type { Sent } from '../request/round-trip.ts';

/**
 * Probes an open breaker with another URL than the job's own, usually one that has worked before. That tells a bad host
 * from bad pages, and costs no URL an attempt. The gate hears the result, and lets the job's own request go or not.
 */
export async function probeHost(attempt: Attempt, url: string, hooks: PageHooks): Promise<NotSent | null> {
  const { runtime, run, checkRobots, send } = attempt;
  const settings = run.rules.forPage(url);
  const read = settings.store === 'status' ? 'head' : 'whole';
  const probe = attempt.child(settings, url, { purpose: 'page_to_check', read, checkRobots, send });
  const outcome = await followRedirects(probe);
  // If robots.txt disallows the other URL, the job's own request is the probe.
  if (!('roundTrip' in outcome)) return outcome.type === 'skip' ? null : outcome;
  // Only the run's own breaker asks what the page says, and a page that should be rendered cannot tell without a browser.
  const { permit } = outcome.roundTrip;
  if (!permit.forRun || settings.render) await runtime.gate.reportRun(permit, { run: null });
  else await reportCheck(runtime, outcome.type === 'success' ? await check(attempt, url, outcome, hooks) : outcome);
  return null;
}

/** Whether the page still passes. The hook sees it as that URL's own, with that URL's `meta`. */
async function check(
  attempt: Attempt,
  url: string,
  success: Sent<Success>,
  hooks: PageHooks,
): Promise<Sent<Success | Fault>> {
  const { runtime, run } = attempt;
  const settings = run.rules.forPage(url);
  const { page: answer, roundTrip } = success;
  const [stored] = settings.parser
    ? await runtime.withStore((store) => store.results.byRequests(run.id, [{ url, variant: '' }], false))
    : [];
  const claim = {
    idem_key: stored?.idem_key ?? '',
    meta: stored?.meta ?? null,
    depth: stored?.depth ?? 0,
    found_on: stored?.found_on ?? null,
    request: null,
    session: null,
    seed: null,
  };
  const page = await readPage(attempt.child(settings, url, { claim }), answer, settings, hooks);
  if (page.type !== 'invalid') return success;
  return { ...invalidContent(answer, page.why, { settings, history: {}, exit: null }, Math.random), roundTrip };
}
