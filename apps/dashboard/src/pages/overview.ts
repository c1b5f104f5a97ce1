import { listsOf, sharesOf, shortCountsOf } from '@steadfetch/admin';
import { chart, progressBar } from '../view/chart.ts';
import { count, figure, plural, price, size, upcoming } from '../view/format.ts';
import { html } from '../view/html.ts';
import { action, badge, callout, counted, empty, link, note, runPath, section, table, tiles } from '../view/parts.ts';
import { downloads } from './data-table.ts';
import { largestFailures } from './failures.ts';
import { retryButton } from './retry.ts';
import { runView, warningsOf } from './run-page.ts';
import { timeLeftText, urlsIn } from './runs.ts';

const BARS = 90;

export const overviewPage = runView(async (request) => {
  const { inspector, recent, run, row, status, rate, timeLeft } = request;
  const [buckets, warnings, failures] = await Promise.all([
    recent.get(['outcomes', run.key], () => inspector.outcomes(run, BARS)),
    warningsOf(request),
    status.failed > 0 && largestFailures(request, run.id),
  ]);
  const waiting = status.waiting.map(({ target_host, urls, cause, detail, until }) => [
    link(runPath(run.id, '/urls', { state: 'pending', host: target_host, match: 'exact' }), target_host),
    count(urls),
    badge(cause),
    [detail, until && note(`next request ${upcoming(until)}`)],
  ]);
  const short = shortCountsOf(row).fields;
  const fields = [...sharesOf(row)].map(([name, { filled, of, unit }]) => [
    short.includes(name) ? html`<span class="at-fault">${name}</span> <span class="badge bad">problem</span>` : name,
    count(filled),
    `${count(of)} ${unit}`,
  ]);
  const [list] = listsOf(row);
  const body = [
    warnings,
    progressBar(status),
    tiles(
      ['OK', urlsIn(status, 'ok')],
      ['Failed', urlsIn(status, 'failed')],
      ['Skipped', urlsIn(status, 'skipped')],
      ['Pending', urlsIn(status, 'pending')],
      ['URLs a second', rate > 0 ? figure(rate) : '–'],
      ['Time left', timeLeftText(timeLeft) ?? '–'],
      ['Traffic', size(status.bytes)],
      ['Cost', price(status.cost)],
    ),
    html`<p class="tools">${timeLeft?.type === 'unknown' && html`<span class="muted">The time left depends on when ${timeLeft.slowest.target_host} can go on.</span>`}
      ${downloads(run.id, 'Download the run as')}${list && downloads(run.id, `or the ${plural(list.items, 'row')} of ${list.name} as`, { rows: list.name })}</p>`,
    section(
      'Outcomes over time',
      counted(buckets, (all) => (all.length > 0 ? chart(all) : empty('Nothing yet', 'No URL has been tried.'))),
    ),
    status.undelivered > 0 &&
      section(
        'Deliveries',
        callout('bad', `${plural(status.undelivered, 'result')} could not be delivered.`),
        action(runPath(run.id, '/redeliver'), `Send ${count(status.undelivered)} again`),
      ),
    failures &&
      section('What failed', failures, [
        link(runPath(run.id, '/urls'), 'All failures'),
        retryButton(run.id, `Retry all ${count(status.failed)}`, { state: 'failed' }, status.failed),
      ]),
    waiting.length > 0 &&
      section('What limits it', table(['Host', '#URLs', 'Cause', '*Why, and what changes it'], waiting)),
    fields.length > 0 &&
      section(
        'Fields',
        table(['*Field', '#With a value', '#Of'], fields),
        link(runPath(run.id, '/urls', { state: 'ok', rows: list?.name }), 'The data'),
      ),
  ];
  return { tab: 'Overview', body };
});
