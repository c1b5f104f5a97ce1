import type { Report } from '@steadfetch/core';
import type { Command } from 'commander';
import { example, jsonOption, wholeNumber } from '../options.ts';
import { count, report, size, table } from '../print.ts';
import { connected } from '../session.ts';

type Row = (string | number)[];

const SHOWN_ROWS = 15;

const percent = (rate: number): string => `${(rate * 100).toFixed(1)}%`;
const price = (cost: number): string => String(Number(cost.toPrecision(4)));

function section(title: string, head: Row, rows: Row[]): string[] {
  const more = rows.length > SHOWN_ROWS ? `\n  and ${count(rows.length - SHOWN_ROWS)} more rows, in --json` : '';
  return rows.length === 0 ? [] : [`${title}:\n${table([head, ...rows.slice(0, SHOWN_ROWS)], '  ')}${more}`];
}

function textOf(found: Report): string {
  const spend = (name: string, row: Report['by_route' | 'by_host'][number]): Row => [
    name,
    row.requests,
    size(row.bytes),
    price(row.cost),
  ];
  const figures = [
    ['Success rate, of URLs tried', percent(found.success_rate)],
    ['Retries per success', found.retries_per_success.toFixed(2)],
    ['Proxy bytes per success', size(found.proxy_bytes_per_success)],
    ['Cost', price(found.cost)],
    ...(found.sessions > 0 ? [['Sessions interrupted', percent(found.session_interruption_rate)]] : []),
  ];
  const sample =
    found.sampled_urls === null ? '' : `; rates are from a sample of ${count(found.sampled_urls)} URLs (see --sample)`;
  const advice = found.advice.map(({ target_host, text }) => `  ${target_host ?? 'All hosts'}: ${text}`);
  return [
    `Run ${found.run_id}: ${count(found.total)} URLs, ${count(found.requests)} requests${sample}.\n${table(figures, '  ')}`,
    ...section(
      'Refusals',
      ['host', 'class', 'requests', '403', '407', '429'],
      found.status_rates.map((row) => [
        row.target_host,
        row.request_class,
        row.requests,
        ...[row[403], row[407], row[429]].map(percent),
      ]),
    ),
    ...section(
      'Latency',
      ['route type', 'p50 ms', 'p95 ms'],
      found.latency_ms.map((row) => [row.route_type, row.p50, row.p95]),
    ),
    ...section(
      'What retries recovered',
      ['host', 'attempt', 'tried', 'recovered'],
      found.recovery.map((row) => [row.target_host, row.attempt, row.tried, row.recovered]),
    ),
    ...section(
      'Spend by host',
      ['host', 'requests', 'bytes', 'cost'],
      found.by_host.map((row) => spend(row.target_host, row)),
    ),
    ...section(
      'Spend by route',
      ['route', 'requests', 'bytes', 'cost'],
      found.by_route.map((row) => spend(row.route, row)),
    ),
    ...section(
      'Commonest URLs',
      ['pattern for --exclude', 'URLs'],
      found.url_patterns.map((row) => [row.pattern, row.urls]),
    ),
    advice.length > 0 ? `Advice:\n${advice.join('\n')}` : 'No advice: the figures support no change.',
    ...(found.advised_policy ? [`The run's policy, with this advice merged in:\n\n${found.advised_policy}`] : []),
  ].join('\n\n');
}

export function reportCommand(program: Command): void {
  const command = program
    .command('report')
    .summary("show a run's outcome metrics, and advice for its policy")
    .description("Shows a run's rates, latencies and spend, and advice for its policy.")
    .argument('<run>')
    .option('--sample <n>', 'judge a larger run by this many of its URLs (default: 50000)', wholeNumber(100))
    .addOption(jsonOption())
    .action((id: string, { json, sample }: { json?: boolean; sample?: number }) =>
      connected(async (client) => {
        const found = await (await client.run(id)).report({ sample });
        report(json, found, () => textOf(found));
      }),
    );
  example(command, 'report products');
}
