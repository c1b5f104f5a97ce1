import { Rules } from '@steadfetch/config';
import { decide, HAND_BACK } from '@steadfetch/policy';
import { expect, test } from 'vitest';
import { JobAttempt } from '../src/job/attempt.ts';
import { commitOf } from '../src/job/commit.ts';
import { situationOf } from '../src/job/situation.ts';

const url = 'https://a.test/page';
const runtime = { env: {}, memory: { share: () => ({}) }, controls: { version: 3, now: () => 1000 } };
const run = { id: 1, options: {}, rules: new Rules({}, {}) };
const attemptAt = (claim?) =>
  new JobAttempt(runtime, { url, host: 'a.test', ticket: 7, run: 1, seq: 2, since: 0 }, run, claim, {});

function commitAfter(attempt, outcome) {
  const situation = situationOf(attempt, outcome);
  return commitOf(attempt, outcome, situation, decide(outcome, situation, { runMs: 0, startedMs: 0 }));
}

test.each([
  [undefined, 1],
  [{ attempts: 2 }, 3],
  [{ attempts: 2, checkpoint: { counted: true } }, 2],
])('after the claim %j comes attempt %i', (claim, number) => {
  expect(attemptAt(claim).number).toBe(number);
});

test("a child shares the route, the spend and the memory, and nothing of its parent's request", () => {
  const parent = attemptAt({
    request: { method: 'POST', body: 'a=1', headers: { authorization: 'x' }, route: 'paid' },
  });
  parent.answered = true;
  const child = parent.child(parent.settings, 'https://a.test/robots.txt', { purpose: 'robots' });
  expect(child.spend).toBe(parent.spend);
  expect(child.memory).toBe(parent.memory);
  expect(child.cookies).not.toBe(parent.cookies);
  expect(child).toMatchObject({ routeName: 'paid', pinned: true, answered: false, hop: { method: 'GET', count: 0 } });
  expect([child.headers, child.body, child.claim]).toEqual([undefined, undefined, undefined]);
});

const disallowed = { type: 'skip', ending: { reason: 'robots', layer: 'origin', error: 'disallowed' } };
test.each([
  ['handed back', HAND_BACK, false, undefined],
  ['handed back after a redirect', HAND_BACK, true, undefined],
  ['skipped before any request', disallowed, false, undefined],
  ['skipped after a redirect', disallowed, true, 'stop'],
])('a URL that is %s leaves evidence only if an attempt has ended', (_, outcome, answered, decision) => {
  const commit = commitAfter(Object.assign(attemptAt(), { answered }), outcome);
  expect(commit).toMatchObject({ claim: { ticket: 7, step: 0, seq: 2 }, version: 3, finalUrl: undefined });
  expect(commit.evidence?.decision).toBe(decision);
});

test("a commit hides a sign-in's secret in the URL that a redirect has led to", () => {
  const hop = { url: 'https://a.test/next?q=s3cr3t-value-123', method: 'GET', count: 1 };
  const attempt = Object.assign(attemptAt(), { answered: true, hop, secrets: ['s3cr3t-value-123'] });
  const { finalUrl, evidence } = commitAfter(attempt, disallowed);
  for (const stored of [finalUrl, evidence.request_url]) {
    expect(stored).toContain('https://a.test/next?q=');
    expect(stored).not.toContain('s3cr3t');
  }
});
