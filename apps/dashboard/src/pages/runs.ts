import type { Forecast, Inspector, TimeLeft } from '@steadfetch/admin';
import type { ResultState, RunProblem, Status } from '@steadfetch/core';
import { progressBar } from '../view/chart.ts';
import { clipped, count, duration, figure, plural, price, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { badge, command, empty, link, note, runPath, table, when } from '../view/parts.ts';
import type { View } from './request.ts';
import { cancelledLink, messageText, problemBadge } from './run-page.ts';

const MOST_RUNS = 100;

export const urlsIn = (status: Status, state: ResultState): Content =>
  status[state] === 0
    ? html`<span class="muted">0</span>`
    : html`<a class="${state}" href="${runPath(status.run_id, '/urls', { state })}">${count(status[state])}</a>`;

export const timeLeftText = (left: TimeLeft | null): string | null =>
  left && (left.type === 'estimate' ? duration(left.seconds) : 'unknown');

function paceOf({ rate, timeLeft }: Forecast): string {
  const left = timeLeft?.type === 'unknown' ? 'time left unknown' : timeLeft && `${timeLeftText(timeLeft)} left`;
  return [rate > 0 && `${figure(rate)} a second`, left].filter(Boolean).join(', ');
}

/** What follows a message's semicolon is the way on, which the run's own page gives. */
const briefProblem = ({ message }: RunProblem): Content =>
  html`<div>${messageText(clipped(message.split(';')[0] ?? ''))}</div>`;

function limitOf({ state, workers, blocked_reason, undelivered }: Status, forecast: Forecast | undefined): Content {
  if (blocked_reason) return blocked_reason;
  if (state === 'paused') return 'An operator paused it';
  if (state !== 'running') return undelivered > 0 && `${plural(undelivered, 'result')} not delivered`;
  if (workers === 0) return link('/workers', 'Nobody is working on it');
  if (!forecast) return html`<span class="muted" data-waiting>Being worked out</span>`;
  const { outage, waiting, pending } = forecast.status;
  const first = forecast.timeLeft?.slowest ?? waiting[0];
  if (outage) return `${outage.service} is unavailable: ${outage.cause}`;
  if (first) return `${first.target_host}: ${first.detail}`;
  return pending === 0 && 'Its input or its deliveries have not ended';
}

/** One run at a time, so that a long list leaves Postgres's connections to a worker in the same process. */
async function forecastsOf(inspector: Inspector, names: string[]): Promise<Map<string, Forecast>> {
  const forecasts = new Map<string, Forecast>();
  for (const name of names) forecasts.set(name, await inspector.forecast(name));
  return forecasts;
}

export const runsPage: View = async (request) => {
  const { client, inspector, recent } = request;
  const runs = await client.runs(MOST_RUNS);
  const active = runs.filter((run) => run.state === 'running' && run.workers > 0).map((run) => run.run_id);
  const [forecasts, cancelled] = await Promise.all([
    recent.get(['forecasts'], () => forecastsOf(inspector, active)),
    Promise.all(runs.map((run) => cancelledLink(request, run))),
  ]);
  const rows = runs.map((run, i) => {
    const forecast = active.includes(run.run_id) ? forecasts?.value.get(run.run_id) : undefined;
    const limit = limitOf(run, forecast);
    return [
      [html`<strong>${link(runPath(run.run_id), run.run_id)}</strong>`, note(when(run.created_at))],
      [badge(run.state), ' ', problemBadge(run), cancelled[i] && note(cancelled[i])],
      [progressBar(run), note((forecast && paceOf(forecast)) || plural(run.total, 'URL'))],
      ...(['ok', 'failed', 'skipped', 'pending'] as const).map((state) => urlsIn(run, state)),
      [size(run.bytes), run.cost > 0 && note(`cost ${price(run.cost)}`)],
      run.problems.length > 0 ? [run.problems.map(briefProblem), limit] : limit,
    ];
  });
  const body =
    rows.length === 0
      ? empty('No runs yet', html`Add one with ${command('enqueue', 'urls.txt')}, and it appears here.`)
      : table(
          ['Run', 'State', 'Progress', '#OK', '#Failed', '#Skipped', '#Pending', '#Spend', '*Problems and limits'],
          rows,
        );
  const more = rows.length === MOST_RUNS && note(`Unfinished runs and the newest are shown, ${MOST_RUNS} in all.`);
  return { title: 'Runs', body: html`<h1>Runs</h1>${body}${more}` };
};
