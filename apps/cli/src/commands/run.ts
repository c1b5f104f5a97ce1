import { partialOut, statusOf, withheldOut } from '@steadfetch/admin';
import { loadPolicy } from '@steadfetch/config';
import { type ExportOptions, RUN_OPTIONS, type Status, UsageError } from '@steadfetch/core';
import type { EnqueueOptions, Input, Run } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import type { Command } from 'commander';
import { EXIT, exitCodeFor } from '../exit.ts';
import { checkOut, checkOutNames, withExportFlags } from '../export-flags.ts';
import { keepHeapSmall } from '../heap.ts';
import { countsOf, type Flags, produce, sayHowToResume } from '../intake.ts';
import { concurrencyOption, example, hooksOption, jsonOption, stallOption, withListOptions } from '../options.ts';
import { commandLine, plural, report, say, warn } from '../print.ts';
import { showProgress } from '../progress.ts';
import { flagFor } from '../run-options.ts';
import { connected } from '../session.ts';
import { summaryOf, whoWorks } from '../summary.ts';
import { waitShowing } from './status.ts';

const inputOf = (files: string[], { urlColumn, encoding }: Flags): Input =>
  files.length > 0 ? { files, urlColumn, encoding } : null;

async function statusIfDone(client: Client, name: string | undefined): Promise<Status | undefined> {
  if (name === undefined || (await client.context.store.runs.find(name))?.state !== 'done') return undefined;
  return statusOf(client.context.store, name);
}

/** A nightly job that repeats its run's name would otherwise take old results for new ones. */
function nothingFetchedLine(before: Status | undefined, now: Status): string {
  const kept = ['state', 'total', 'requests', 'last_progress_at'] as const;
  if (!before || kept.some((key) => before[key] !== now[key])) return '';
  const finished = `${(now.last_progress_at ?? now.created_at).slice(0, 19).replace('T', ' ')} UTC`;
  return `Run ${now.run_id} had finished at ${finished}, so nothing was fetched. To fetch its URLs again, give --run a new name.\n`;
}

async function fetch(files: string[], flags: Flags & ExportOptions): Promise<void> {
  const { out, json } = flags;
  if (out === '-' && json) throw new UsageError('--json and --out - would both write to stdout; give --out a file');
  await checkOut(files, flags);
  // The file may be a pipe, so it is read only here.
  const policy = flags.policy === undefined ? undefined : await loadPolicy(flags.policy);
  await connected(async (client) => {
    await checkOutNames(client, files, { ...flags, policy });
    const before = await statusIfDone(client, flags.run);
    let stopProgress = (): void => {};
    const start = (options: EnqueueOptions): Promise<Run> =>
      client.fetch(inputOf(files, flags), {
        ...options,
        policy,
        onOpen: (opened) => {
          options.onOpen?.(opened);
          stopProgress = showProgress(opened);
        },
      });
    const producing = produce(client, files, flags, start, before !== undefined);
    const { run, interrupted, whole } = await producing.finally(() => stopProgress());
    if (interrupted || !run) return sayHowToResume('fetch', run, files, flags, whole);

    const status = await run.status();
    const exitCode = exitCodeFor(status);
    // The next night tells the changes of a run with a problem again, so they never get the real name.
    const nameAside = flags.changed && status.problems.length > 0 ? withheldOut : partialOut;
    const partial = out === undefined || exitCode === EXIT.finished ? undefined : await nameAside(out, process.env);
    const savedTo = partial ? `${partial} (${out} is as it was, since the run fell short)` : out;
    // The export comes last, so that no later error can follow a file that has been replaced.
    const outcome = await summaryOf(client, run, status, { savedTo: out === '-' ? 'on stdout' : savedTo });
    const summary = `${nothingFetchedLine(before, status)}${outcome}`;
    if ('key' in flags) keepHeapSmall();
    if (out !== undefined) await run.export({ ...flags, out: partial ?? out, onWarning: warn });
    if (json || out === '-') say(summary);
    if (out !== '-') report(json, { ...status, ...countsOf(run) }, () => summary);
    process.exitCode = exitCode;
  });
}

async function enqueue(files: string[], flags: Flags): Promise<void> {
  if (!flags.wait && flags.stallTimeout !== undefined) {
    throw new UsageError('--stall-timeout applies only while waiting for the run; add --wait');
  }
  await connected(async (client) => {
    const { run, interrupted, whole } = await produce(client, files, flags, (options) =>
      client.enqueue(inputOf(files, flags), options),
    );
    if (interrupted || !run) return sayHowToResume('enqueue', run, files, flags, whole);
    const status = await run.status();
    const next = await whoWorks(client, status);
    if (next?.[0] === 'worker')
      warn(`no worker is alive, so nothing is fetched yet; start one with: ${commandLine('worker')}`);
    else if (next) warn(`the run is ${status.state}; to go on: ${commandLine(...next)}`);
    if (flags.wait) return waitShowing(client, run, flags, countsOf(run));
    const text = `Run ${run.id} has ${plural(status.pending, 'URL')} pending. Follow it with: ${commandLine('status', run.id, '--wait')}`;
    report(flags.json, { ...status, ...countsOf(run) }, () => text);
  });
}

function withRunOptions(command: Command): Command {
  command
    .argument('[input...]', 'URLs, files (text, CSV, JSON Lines, JSON, XML, .xlsx, .gz), - for stdin, or sitemap:URL')
    .option(
      '--run <id>',
      "the run's id; an existing run is continued, and gets the URLs that it lacks (default: a new id)",
    )
    .option('--policy <file>', "a YAML or JSON file that replaces the run's policy (default: the run keeps its policy)")
    .addOption(hooksOption())
    .option('--allow-private', 'allow private and loopback addresses, until the run is given another policy');
  for (const option of RUN_OPTIONS) command.addOption(flagFor(option));
  return withListOptions(command);
}

export function runCommands(program: Command): void {
  const fetching = withRunOptions(
    program
      .command('fetch')
      .summary('fetch URLs in this process, and print a summary')
      .description(
        'Adds URLs to a run, fetches them in this process, and prints a summary. ' +
          'To continue a run, give --run and no input. A blocked run is then tried again, ' +
          'but a paused run stays paused until you resume it. An enqueued run is taken over from the fleet.',
      ),
  )
    .option(
      '--out <file>',
      'export the results at the end, to a .jsonl, .csv, .tsv or .parquet file (.gz compresses), or - for stdout',
    )
    .addOption(concurrencyOption())
    .addOption(jsonOption())
    .action(fetch);
  example(withExportFlags(fetching), 'fetch urls.txt --run monday --out pages.jsonl', 'fetch --run monday');

  const enqueueing = withRunOptions(
    program
      .command('enqueue')
      .summary("add URLs to a run, for the fleet's workers")
      .description(
        "Adds URLs to a run, which the fleet's workers then fetch. " +
          'To hand an interrupted fetch to the fleet, give --run and no input.',
      ),
  )
    .option('--wait', 'wait until the run is done, blocked, paused or cancelled')
    .addOption(stallOption())
    .addOption(jsonOption())
    .action(enqueue);
  example(enqueueing, 'enqueue products.csv --run prices --policy shop.yaml --wait');
}
