import type { Report } from '@steadfetch/core';
import { count, figure, percent, price, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { command, counted, empty, note, policyToCopy, section, table, tiles } from '../view/parts.ts';
import { runView } from './run-page.ts';

const listed = (title: string, head: string[], rows: Content[][]): Content =>
  rows.length > 0 && section(title, table(head, rows));

const spend = (row: Report['by_host' | 'by_route'][number]): Content[] => [
  count(row.requests),
  size(row.bytes),
  price(row.cost),
];

function reportBody(report: Report): Content {
  const advice = report.advice.map(
    ({ target_host, text }) =>
      html`<div class="card advice"><h3>${target_host ?? 'All hosts'}</h3><p>${text.replaceAll('`', '')}</p></div>`,
  );
  return [
    tiles(
      ['Success rate, of URLs tried', percent(report.success_rate)],
      ['Retries per success', figure(report.retries_per_success)],
      ['Proxy bytes per success', size(report.proxy_bytes_per_success)],
      ['Sessions interrupted', report.sessions > 0 ? percent(report.session_interruption_rate) : '–'],
      ['Requests', count(report.requests)],
      ['Cost', price(report.cost)],
    ),
    report.sampled_urls !== null &&
      note(
        html`Rates, latency and recovery are from a sample of ${count(report.sampled_urls)} of ${count(report.total)} URLs. ${command('report', report.run_id, '--sample', String(report.total))} counts them all.`,
      ),
    section(
      'Advice',
      advice.length > 0
        ? [
            advice,
            report.advised_policy &&
              policyToCopy('The run’s whole policy, with this advice merged in', report.advised_policy),
          ]
        : empty('No advice', 'The figures support no change to the policy.'),
    ),
    listed(
      'Refusals',
      ['Host', 'Request class', '#Requests', '#403', '#407', '#429'],
      report.status_rates.map((row) => [
        row.target_host,
        row.request_class,
        count(row.requests),
        ...[row[403], row[407], row[429]].map(percent),
      ]),
    ),
    listed(
      'What retries recovered',
      ['Host', '#Attempt', '#Tried', '#Recovered', '#Share'],
      report.recovery.map((row) => [
        row.target_host,
        row.attempt,
        count(row.tried),
        count(row.recovered),
        percent(row.recovered / row.tried),
      ]),
    ),
    listed(
      'Latency',
      ['Route type', '#Requests', '#p50', '#p95'],
      report.latency_ms.map((row) => [
        row.route_type,
        count(row.requests),
        `${count(row.p50)} ms`,
        `${count(row.p95)} ms`,
      ]),
    ),
    listed(
      'Spend by route',
      ['Route', '#Requests', '#Bytes', '#Cost'],
      report.by_route.map((row) => [row.route, ...spend(row)]),
    ),
    listed(
      'Spend by host',
      ['Host', '#Requests', '#Bytes', '#Cost'],
      report.by_host.map((row) => [row.target_host, ...spend(row)]),
    ),
  ];
}

export const reportPage = runView(async ({ recent, run }) => ({
  tab: 'Report',
  body: counted(await recent.get(['report', run.key], () => run.report()), reportBody),
}));
