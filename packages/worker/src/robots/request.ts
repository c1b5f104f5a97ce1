import { ROBOTS_MAX_BYTES, robotsText } from '@steadfetch/content';
import type { Reason, Settings } from '@steadfetch/core';
import { HAND_BACK, type History, type NotSent, nextStep } from '@steadfetch/policy';
import type { Attempt } from '../request/attempt.ts';
import { followRedirects } from '../request/redirects.ts';

/** What came of asking for an origin's robots.txt. */
export type RobotsAnswer =
  /** The rules are empty where the site has none, which allows everything. So they are where it `refused` to show them. */
  | { type: 'rules'; text: string; refused: boolean }
  /** It is asked for again after `waitMs`. `outcome` is set where the site wants a longer wait than the policy allows. */
  | { type: 'unavailable'; error: string; waitMs: number; outcome: NotSent | null }
  | NotSent;

/** RFC 9309 asks for five at least. A policy cannot change it, since every run shares the rules that were read. */
const MOST_REDIRECTS = 10;
const SERVER_ERRORS = Array.from({ length: 100 }, (_, i) => 500 + i);
/** After these no page of the origin could be had either. After any other final failure, RFC 9309 allows everything. */
const HOPELESS = new Set<Reason>(['tls', 'dns', 'blocked_address', 'proxy_refused']);

/** robots.txt has no limit on attempts. It is asked for until the host is given up on. */
const withoutRetryLimits = (settings: Settings): Settings => ({
  ...settings,
  max_attempts: Infinity,
  deadline_seconds: Infinity,
  max_hint_seconds: Infinity,
  retry_statuses: [408, 425, 429, ...SERVER_ERRORS],
  stop_statuses: [],
  rotate_on: [],
});

/** Makes one attempt at robots.txt, after the fleet's earlier `failures`. A fault of an exit moves it on to another. */
export async function requestRobots(
  attempt: Attempt,
  url: URL,
  userAgent: string,
  failures: number,
): Promise<RobotsAnswer> {
  const settings = withoutRetryLimits(attempt.run.rules.for(url.host).settings);
  let history: History = failures > 0 ? { tries: failures, secondChance: true, noTarget: '', fresh: true } : {};
  for (;;) {
    const child = attempt.child(settings, `${url.origin}/robots.txt`, {
      history,
      purpose: 'robots',
      headers: { 'user-agent': userAgent },
      read: 'truncate',
      maxBodyBytes: ROBOTS_MAX_BYTES,
      maxRedirects: MOST_REDIRECTS,
    });
    const outcome = await followRedirects(child);
    if (outcome.type === 'success') return { type: 'rules', text: robotsText(outcome.page.body), refused: false };
    if (outcome.type !== 'fault') return outcome;
    const situation = { settings, history, exit: outcome.roundTrip.exit, repeatable: true };
    const step = nextStep(outcome, situation, { runMs: 0, startedMs: 0 });
    if (!step.attempt) return HAND_BACK;
    history = step.attempt.history;
    if (!step.attempt.counts) continue;

    const error = `robots.txt: ${outcome.error}`;
    if (step.verb !== 'fail') {
      // After a refusal it is the gate that makes the host wait.
      const waitMs = step.verb === 'retry' ? step.waitMs : 0;
      return unavailable(attempt, url, error, waitMs, outcome.hint?.seconds ?? 0);
    }
    const refused = outcome.treatedAs === 401 || outcome.treatedAs === 403;
    if (!HOPELESS.has(step.ending.reason)) return { type: 'rules', text: '', refused };
    return { type: 'fail_host', host: url.host, prefix: `${url.origin}/`, ending: { ...step.ending, error } };
  }
}

function unavailable(
  attempt: Attempt,
  { host, origin }: URL,
  error: string,
  waitMs: number,
  hinted: number,
): RobotsAnswer {
  const { max_hint_seconds, breaker, on_give_up: onGiveUp } = attempt.run.rules.for(host).settings;
  const tooLong = (key: string, limit: number): string =>
    `${error}, with a wait of ${hinted} s, and ${key} is ${limit}`;
  let outcome: NotSent | null = null;
  if (hinted > max_hint_seconds) {
    const why = tooLong('max_hint_seconds', max_hint_seconds);
    outcome = {
      type: 'fail_host',
      host,
      prefix: `${origin}/`,
      ending: { reason: 'deadline_exceeded', layer: 'origin', error: why },
    };
  } else if (hinted > breaker.give_up_seconds) {
    const why = tooLong('breaker.give_up_seconds', breaker.give_up_seconds);
    outcome = { type: 'host_down', host, breaker: 'host', onGiveUp, layer: 'origin', error: why };
  }
  const longestMs = hinted > 0 ? (max_hint_seconds + 1) * 1000 : Infinity;
  return { type: 'unavailable', error, waitMs: Math.min(waitMs, longestMs), outcome };
}
