import type { ResultState, Status } from '@steadfetch/core';
import { chart, progressBar } from '../view/chart.ts';
import { count, duration, figure, plural, price, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import {
  action,
  badge,
  callout,
  command,
  counted,
  empty,
  link,
  note,
  runPath,
  section,
  table,
  tiles,
  when,
} from '../view/parts.ts';
import { groupTable } from './failures.ts';
import { runView, type View } from './scene.ts';

const MOST_RUNS = 100;
/** Finding out what limits a run takes two queries, so the list does it for this many. */
const EXPLAINED_RUNS = 8;
const BARS = 90;

const urlsIn = (status: Status, state: ResultState): Content =>
  status[state] === 0
    ? html`<span class="muted">0</span>`
    : html`<a class="${state}" href="${runPath(status.run_id, '/urls', { state })}">${count(status[state])}</a>`;

const timeLeft = ({ pending, workers }: Status, rate: number): string | null =>
  rate > 0 && pending > 0 && workers > 0 ? duration(Math.ceil(pending / rate)) : null;

function limitOf({ state, workers, blocked_reason, undelivered, waiting: [first] }: Status): Content {
  if (blocked_reason) return blocked_reason;
  if (state === 'running' && workers === 0) return link('/workers', 'Nobody is working on it');
  if (state === 'running' && first) return `${first.target_host}: ${first.detail}`;
  return undelivered > 0 && `${plural(undelivered, 'result')} not delivered`;
}

export const runsPage: View = async ({ client, insight }) => {
  const [brief, rates] = await Promise.all([client.runs(MOST_RUNS), insight.rates()]);
  const explained = brief.filter((run) => run.state === 'running' && run.workers > 0).slice(0, EXPLAINED_RUNS);
  const runs = await Promise.all(
    brief.map(async (run) => (explained.includes(run) ? (await client.run(run.run_id)).status() : run)),
  );
  const rows = runs.map((run) => {
    const rate = rates.get(run.run_id) ?? 0;
    const left = timeLeft(run, rate);
    return [
      [html`<strong>${link(runPath(run.run_id), run.run_id)}</strong>`, note(when(run.created_at))],
      badge(run.state),
      [progressBar(run), note(left ? `${figure(rate)} a second, ${left} left` : plural(run.total, 'URL'))],
      ...(['ok', 'failed', 'pending'] as const).map((state) => urlsIn(run, state)),
      [size(run.bytes), run.cost > 0 && note(`cost ${price(run.cost)}`)],
      limitOf(run),
    ];
  });
  const body =
    rows.length === 0
      ? empty('No runs yet', html`Add one with ${command('enqueue', 'urls.txt')}, and it appears here.`)
      : table(['Run', 'State', 'Progress', '#OK', '#Failed', '#Pending', '#Spend', '*Limited by'], rows);
  const more = rows.length === MOST_RUNS && note(`Unfinished runs and the newest are shown, ${MOST_RUNS} in all.`);
  return { title: 'Runs', under: 'Runs', body: html`<h1>Runs</h1>${body}${more}` };
};

export const overviewPage = runView(async ({ insight, recent, run, status }) => {
  const [rates, buckets, groups] = await Promise.all([
    insight.rates(),
    recent.get(['outcomes', run.key], () => insight.outcomes(run, BARS)),
    recent.get(['worst', run.key], () => insight.groups(run, { state: 'failed' }, 5)),
  ]);
  const rate = rates.get(run.id) ?? 0;
  const waiting = status.waiting.map(({ target_host, urls, cause, detail, until }) => [
    target_host,
    link(runPath(run.id, '/urls', { state: 'pending', host: target_host }), count(urls)),
    badge(cause),
    [detail, until && note(['ends ', when(until)])],
  ]);
  const retry = action(runPath(run.id, '/retry'), 'Retry all', { scope: 'run' });
  const body = [
    progressBar(status),
    tiles(
      ['OK', urlsIn(status, 'ok')],
      ['Failed', urlsIn(status, 'failed')],
      ['Skipped', urlsIn(status, 'skipped')],
      ['Pending', urlsIn(status, 'pending')],
      ['URLs a second', rate > 0 ? figure(rate) : '–'],
      ['Time left', timeLeft(status, rate) ?? '–'],
      ['Traffic', size(status.bytes)],
      ['Cost', price(status.cost)],
    ),
    section(
      'Outcomes over time',
      counted(buckets, (all) => (all.length > 0 ? chart(all) : empty('Nothing yet', 'No URL has been tried.'))),
    ),
    status.failed + status.undelivered > 0 &&
      section(
        'What failed',
        [
          status.undelivered > 0 && callout('bad', `${plural(status.undelivered, 'result')} could not be delivered.`),
          status.failed > 0 && counted(groups, (all) => groupTable(run.id, { state: 'failed' }, all)),
        ],
        [link(runPath(run.id, '/urls'), 'All failures'), retry],
      ),
    waiting.length > 0 &&
      section('What limits it', table(['Host', '#URLs', 'Cause', '*Why, and what changes it'], waiting)),
  ];
  return { tab: 'Overview', body };
});
