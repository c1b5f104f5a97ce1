import { type HostState, UsageError } from '@steadfetch/core';
import type { Run } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import type { Command } from 'commander';
import { EXIT, exitCodeFor } from '../exit.ts';
import { example, jsonOption, percentage, stallOption, wholeNumber } from '../options.ts';
import { commandLine, fromNow, report, say, table } from '../print.ts';
import { showProgress } from '../progress.ts';
import { connected, interruption } from '../session.ts';
import { summaryOf } from '../summary.ts';

interface Flags {
  wait?: boolean;
  stallTimeout?: number;
  failUnder?: number;
  json?: boolean;
}

/** Waits for a run with its progress shown, reports it with `more` beside its status, and sets the exit code. */
export async function waitShowing(client: Client, run: Run, flags: Flags, more: object = {}): Promise<void> {
  const signal = interruption(() => process.exit(EXIT.interrupted));
  const stopProgress = showProgress(run);
  const status = await run
    .wait({ stallTimeout: flags.stallTimeout, signal })
    .catch((error) => (signal.aborted ? null : Promise.reject(error)))
    .finally(stopProgress);
  if (!status) {
    process.exitCode = EXIT.interrupted;
    if (flags.json) report(true, { ...(await run.status()), ...more }, String);
    return say(`stopped waiting; the run goes on. To wait again: ${commandLine('status', run.id, '--wait')}`);
  }
  if (status.state === 'running')
    say(`the run has had no live worker for ${flags.stallTimeout ?? 300} s (--stall-timeout)`);
  const summary = await summaryOf(client, run, status);
  if (flags.json) say(summary);
  report(flags.json, { ...status, ...more }, () => summary);
  process.exitCode = exitCodeFor(status, flags.failUnder);
}

async function listRuns(client: Client, json: boolean | undefined): Promise<void> {
  const runs = await client.runs();
  const rows = runs.map((run) => [
    run.run_id,
    run.state,
    run.total,
    run.ok,
    run.failed,
    run.skipped,
    run.pending,
    run.workers,
    `${run.created_at.slice(0, 16).replace('T', ' ')} UTC`,
  ]);
  const header = ['run', 'state', 'total', 'ok', 'failed', 'skipped', 'pending', 'workers', 'created'];
  report(json, runs, () =>
    runs.length > 0
      ? table([header, ...rows])
      : `There are no runs yet. Start one with: ${commandLine('fetch', 'urls.txt')}`,
  );
}

function status(id: string | undefined, flags: Flags): Promise<void> {
  if (flags.wait && id === undefined) throw new UsageError('--wait needs a run: steadfetch status RUN --wait');
  if (!flags.wait && (flags.failUnder ?? flags.stallTimeout) !== undefined) {
    throw new UsageError('--fail-under and --stall-timeout apply only while waiting for the run; add --wait');
  }
  return connected(async (client) => {
    if (id === undefined) return listRuns(client, flags.json);
    const run = await client.run(id);
    if (flags.wait) return waitShowing(client, run, flags);
    const now = await run.status();
    const summary = flags.json ? '' : await summaryOf(client, run, now, { atOnce: true });
    report(flags.json, now, () => summary);
  });
}

function hostRow(host: HostState): (string | number)[] {
  const { paused, paused_until, breaker, probe_at, breaker_error, learnt_concurrency, learnt_rate, shared_with } = host;
  const limits = [
    `${host.max_concurrency} at once`,
    ...(host.max_rate === null ? [] : [`${host.max_rate}/s`]),
    ...(shared_with ? [`shared with ${shared_with}`] : []),
  ];
  return [
    host.host,
    host.backlog,
    host.in_flight,
    limits.join(', '),
    learnt_rate !== null ? `${learnt_rate}/s` : learnt_concurrency !== null ? `${learnt_concurrency} at once` : '-',
    paused ? 'paused' : paused_until ? `for ${fromNow(paused_until)}` : '-',
    breaker === 'open' ? `open${probe_at ? `, probe in ${fromNow(probe_at)}` : ''} (${breaker_error})` : breaker,
  ];
}

function hosts({ json, limit }: { json?: boolean; limit?: number }): Promise<void> {
  return connected(async (client) => {
    const states = await client.hosts(limit);
    const header = ['host', 'backlog', 'in flight', 'limits', 'learnt', 'pause', 'breaker'];
    report(json, states, () =>
      states.length > 0
        ? table([header, ...states.map(hostRow)])
        : 'No host has URLs pending, a pause, an open breaker or a learnt limit.',
    );
  });
}

export function statusCommands(program: Command): void {
  const showing = program
    .command('status')
    .summary("show a run's progress, or list the runs")
    .description(
      "Shows a run's progress, what failed, and what is holding it back. With no run, it lists the latest 100 runs.",
    )
    .argument('[run]')
    .option('--wait', 'wait until the run is done, blocked, paused or cancelled')
    .addOption(stallOption())
    .option('--fail-under <percent>', 'with --wait, exit 1 if a smaller percentage of the URLs succeeds', percentage)
    .addOption(jsonOption())
    .action(status);
  example(showing, 'status monday --wait --fail-under 95');

  const listing = program
    .command('hosts')
    .summary("show each host's pending URLs, limits, pause and breaker")
    .description(
      "Shows each host's pending URLs, its limits, the pace that was learnt for it, its pause and its circuit breaker.",
    )
    .option('--limit <n>', 'show this many hosts, the busiest first (default: 100)', wholeNumber(1, 5000))
    .addOption(jsonOption())
    .action(hosts);
  example(listing, 'hosts');
}
