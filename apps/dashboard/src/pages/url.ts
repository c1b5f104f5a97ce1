import type { Evidence, Reason, Result } from '@steadfetch/core';
import { duration, size, utc } from '../view/format.ts';
import { type Content, type Html, html } from '../view/html.ts';
import {
  action,
  badge,
  callout,
  empty,
  link,
  note,
  runPath,
  section,
  tiles,
  toneOf,
  urlLink,
  when,
} from '../view/parts.ts';
import { bodySection, longText, positionOf } from './body.ts';
import { runView } from './run-page.ts';
import { dataSections } from './url-data.ts';

const MEANINGS: Record<Evidence['decision'], string> = {
  stored: 'The page was stored.',
  backoff_same_policy: 'To be tried again.',
  rotate_route: 'To be tried again on another exit.',
  stop: 'Not tried again, as that would not help.',
  give_up: 'Given up: its attempts or its time ran out.',
  stop_route: 'The exit was stopped, at no cost to this URL.',
};

const folded = (title: string, text: string | null | undefined, open = false): Content =>
  text && html`<details ${open && 'open'}><summary>${title}</summary><pre>${text}</pre></details>`;

function attemptItem(attempt: Evidence, isLast: boolean): Html {
  const { decision, error, http_status, wait_ms, retry_after, layer, session_id } = attempt;
  const headers = Object.entries(attempt.response_headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  const facts = [
    utc(attempt.captured_at),
    `took ${duration(attempt.duration_ms / 1000)}`,
    size(attempt.bytes_received),
    `exit ${attempt.proxy_route_id ?? 'direct'}`,
    layer && `layer ${layer}`,
    session_id && `session ${session_id}`,
    retry_after && `Retry-After ${retry_after}`,
  ];
  return html`<li class="${toneOf(decision)}"><div class="card">
    <div class="heading"><h3>Attempt ${attempt.attempt}: ${error ?? `HTTP ${http_status}`}</h3>${badge(decision)}</div>
    <p>${MEANINGS[decision]}</p>${note(facts.filter(Boolean).join(' · '))}
    ${folded('Response headers', headers.join('\n'), isLast)}${folded('Start of the body', attempt.body_excerpt, isLast)}</div>
    ${!!wait_ms && note(`Wait of ${duration(wait_ms / 1000)}`)}</li>`;
}

/** A request leaves its record when it ends, so with these reasons one may have been sent all the same. */
const CUT_SHORT: (Reason | null)[] = ['cancelled', 'worker_crashed', 'unsafe_to_retry', 'not_stored'];

function whyNoAttempt({ state, reason, attempts }: Result): string {
  if (state === 'pending') return "It is under way, or waits for its turn; the run's overview says why.";
  if (attempts > 0) return 'Its request was sent, and the attempt ended before it left a record.';
  return CUT_SHORT.includes(reason)
    ? 'A request may have been on its way when it ended.'
    : 'No request was sent for it.';
}

export const urlPage = runView(async (request) => {
  const { inspector, run, query } = request;
  const position = positionOf(request);
  const [result, attempts, { rows }] = await Promise.all([
    inspector.result(run, position),
    inspector.attempts(run, position),
    inspector.urls(run, { positions: [position] }, { after: 0 }, 1),
  ]);
  const { url, state, reason, error, final_url } = result;
  const { method = 'GET', found_on, depth } = rows[0] ?? {};
  const path = runPath(run.id, `/urls/${position}`);
  const retry =
    reason &&
    action(runPath(run.id, '/retry'), 'Retry this URL', { scope: 'selected', position, reason }, { primary: true });
  const json = (title: string, part: 'data' | 'meta'): Content =>
    Object.keys(result[part]).length > 0 &&
    section(title, longText(JSON.stringify(result[part], null, 2), `${path}/${part}`));
  const timeline =
    attempts.length === 0
      ? empty('No attempt on record', whyNoAttempt(result))
      : html`<ol class="timeline">${attempts.map((attempt, i) => attemptItem(attempt, i === attempts.length - 1))}</ol>`;
  const body = [
    html`<div class="heading"><h2 class="url">${method !== 'GET' && `${method} `}${url} ${badge(state)}</h2><div class="tools">${result.body !== null && link(runPath(run.id, '/rules', { search: url }), 'Try rules on it')}${retry}</div></div>`,
    html`<div>${reason && callout('bad', html`<code>${reason}</code> ${error}`)}
      ${final_url !== null && final_url !== url && note(`Redirected to ${final_url}`)}
      ${found_on && note(['Found on ', urlLink(run.id, found_on), `, at depth ${depth}`])}</div>`,
    tiles(
      ['Status', result.http_status ?? '–'],
      ['Attempts', result.attempts],
      ['Type', result.content_type?.split(';')[0] ?? '–'],
      ['Stored', result.fetched_at ? when(result.fetched_at) : '–'],
    ),
    html`<div>${await dataSections(request, result)}${json('Extracted data', 'data')}${json('Meta', 'meta')}${bodySection(result, path, query.view === 'preview')}</div>`,
    section('Attempts', timeline),
  ];
  // A stored page does not change, and reading its body again every two seconds would be waste.
  return { tab: reason ? 'Failures' : 'Data', still: state === 'ok', body };
});
