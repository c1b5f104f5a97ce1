import { type FailureGroup, FLEET_QUEUE, type Status } from '@steadfetch/core';
import type { Run } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import { changesSection } from './changes.ts';
import { fieldsSection } from './fields.ts';
import { commandLine, count, plural, size, table } from './print.ts';
import { waitingLine } from './progress.ts';

const SHOWN_GROUPS = 10;

export function headline(status: Status): string {
  const { run_id, state, total, ok, failed, skipped, pending, requests, bytes, cost } = status;
  const rest = Object.entries({ failed, skipped, pending }).flatMap(([name, urls]) =>
    urls > 0 ? [`${count(urls)} ${name}`] : [],
  );
  const spend = [
    plural(requests, 'request'),
    size(bytes),
    ...(cost > 0 ? [`cost ${Number(cost.toPrecision(4))}`] : []),
  ];
  return `Run ${run_id} is ${state}: ${[`${count(ok)} of ${plural(total, 'URL')} ok`, ...rest].join(', ')} (${spend.join(', ')}).`;
}

function failureTable(groups: FailureGroup[], status: Status): string {
  const rest = status.failed + status.skipped - groups.reduce((sum, group) => sum + group.urls, 0);
  const rows = groups.map(({ urls, target_host, reason, error, other_errors }) => [
    urls,
    target_host,
    reason,
    `${error ?? ''}${other_errors > 0 ? ` (${other_errors} of them had other errors)` : ''}`,
  ]);
  return `Not fetched:\n${table([...rows, ...(rest > 0 ? [[rest, 'others', '', '']] : [])], '  ')}`;
}

/** The links that a crawl's scope and patterns left out, and those that it checked. */
function crawlSections({ not_followed, link_checks: checks }: Status): string[] {
  const { scope, pattern, nofollow, sign_out, trap } = not_followed;
  const causes = Object.entries({
    'outside --scope': scope,
    'by --include or --exclude': pattern,
    'by nofollow': nofollow,
    'that would sign out': sign_out,
    'as a possible trap (a repeated page or path)': trap,
  });
  const left = causes.flatMap(([cause, links]) => (links > 0 ? [`${count(links)} ${cause}`] : []));
  const pending = checks.pending > 0 ? `, ${count(checks.pending)} pending` : '';
  return [
    ...(left.length > 0 ? [`Links left out: ${left.join(', ')}.`] : []),
    ...(checks.total > 0
      ? [`Checked only for their status: ${plural(checks.total, 'URL')}, ${count(checks.failed)} failed${pending}.`]
      : []),
  ];
}

/** What to run so that somebody works on a run; null if somebody does. */
export async function whoWorks(client: Client, status: Status): Promise<string[] | null> {
  const { run_id, state, workers } = status;
  const ofFleet = (await client.context.store.runs.find(run_id))?.queue === FLEET_QUEUE;
  if (state === 'paused' || (state === 'blocked' && ofFleet)) return ['resume', run_id];
  if (state === 'done' || state === 'cancelled' || (state === 'running' && (workers > 0 || status.outage))) return null;
  return ofFleet ? ['worker'] : ['fetch', '--run', run_id];
}

/** Where `fetch` would go on with a run and the fleet has workers, the command that hands it to them. */
export async function fleetInstead(client: Client, next: string[] | null): Promise<string | null> {
  if (next?.[0] !== 'fetch') return null;
  const workers = await client.context.store.fleet.workers();
  return workers.some(({ queue }) => queue === FLEET_QUEUE) ? commandLine('enqueue', ...next.slice(1)) : null;
}

/** Where a run stands, why, where its results are, and what to do next. */
export async function summaryOf(
  client: Client,
  run: Run,
  status: Status,
  { savedTo, atOnce = false }: { savedTo?: string; atOnce?: boolean } = {},
): Promise<string> {
  const { run_id, failed, skipped, undelivered, blocked_reason, outage, waiting } = status;
  const sections = [headline(status), ...(await changesSection(client, status, atOnce))];
  if (blocked_reason) sections.push(`Blocked, with nothing lost: ${blocked_reason}`);
  if (outage) sections.push(`Waiting for ${outage.service}, with nothing lost: ${outage.cause}`);
  if (waiting.length > 0 && status.workers > 0) {
    const rows = waiting.slice(0, SHOWN_GROUPS).map((one) => [one.urls, one.target_host, waitingLine(one)]);
    sections.push(`Waiting:\n${table(rows, '  ')}`);
  }
  const failures = failed + skipped > 0 ? await run.failures(SHOWN_GROUPS) : [];
  if (failed + skipped > 0) sections.push(failureTable(failures, status));
  if (status.rejected_rows > 0) sections.push(`Rejected from the input: ${plural(status.rejected_rows, 'row')}.`);
  sections.push(...fieldsSection(status));
  const warnings = (await run.warnings()).filter((text) => !status.problems.some(({ message }) => message === text));
  sections.push(...crawlSections(status), ...warnings.map((warning) => `Warning: ${warning}.`));
  sections.push(...status.problems.map(({ code, message }) => `Problem (${code}): ${message}.`));
  if (undelivered > 0) {
    const { store } = client.context;
    const error = await store.deliveries.lastError((await client.run(run_id)).key);
    sections.push(`${plural(undelivered, 'result')} could not be delivered: ${error}`);
  }

  const goOn = await whoWorks(client, status);
  const byFleet = await fleetInstead(client, goOn);
  const checksLinks = (await client.context.store.runs.find(run_id))?.options.checkLinks;
  const next = [
    ...(goOn ? [[goOn[0] === 'worker' ? 'No worker is alive:' : 'To go on:', commandLine(...goOn)]] : []),
    ...(byFleet ? [['Or by the fleet:', byFleet]] : []),
    ...(status.state === 'cancelled' ? [['To go on:', commandLine('retry', run_id, '--reason', 'cancelled')]] : []),
    ['Results:', savedTo ?? commandLine('export', run_id, '--out', 'results.jsonl')],
    ...(checksLinks ? [['Broken links:', commandLine('links', run_id, '--broken')]] : []),
    ...(Object.values(status.not_followed).some(Boolean)
      ? [['Left out:', commandLine('links', run_id, '--left-out')]]
      : []),
    ...(failed > 0 ? [['Each attempt:', commandLine('evidence', run_id)]] : []),
    ...(failures.some(({ reason }) => reason === 'invalid_content')
      ? [['Try other rules:', commandLine('extract', run_id, '--policy', 'FILE', '--sample', '5')]]
      : []),
    ...(failed + undelivered > 0 ? [['Try again:', commandLine('retry', run_id)]] : []),
  ];
  return [...sections, table(next)].join('\n\n');
}
