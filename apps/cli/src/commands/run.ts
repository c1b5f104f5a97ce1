import {
  type Client,
  checkOutput,
  type EnqueueOptions,
  type Input,
  type Intake,
  type Run,
  UsageError,
} from '@steadfetch/sdk';
import { type Command, Option } from 'commander';
import { EXIT, exitCodeFor } from '../exit.ts';
import {
  concurrencyOption,
  example,
  failUnderOption,
  jsonOption,
  stallOption,
  wholeNumber,
  withListOptions,
} from '../options.ts';
import { commandLine, count, plural, report, say, warn } from '../print.ts';
import { showProgress } from '../progress.ts';
import { connected, interruption } from '../session.ts';
import { summaryOf, whoWorks } from '../summary.ts';
import { waitShowing } from './status.ts';

interface Flags
  extends Pick<EnqueueOptions, 'run' | 'policy' | 'allowPrivate' | 'follow' | 'maxDepth' | 'maxPages' | 'since'> {
  urlColumn?: string;
  encoding?: string;
  out?: string;
  concurrency?: number;
  failUnder?: number;
  wait?: boolean;
  stallTimeout?: number;
  json?: boolean;
}

/** A list with the wrong separator could otherwise bury the terminal. */
const NAMED_REJECTIONS = 1000;

const inputOf = (files: string[], { urlColumn, encoding }: Flags): Input =>
  files.length > 0 ? { files, urlColumn, encoding } : null;

function intakeLine(run: string, { added, duplicates, rejected, routes }: Intake): string {
  const counts = [
    `${plural(added, 'URL')} added`,
    ...(duplicates ? [plural(duplicates, 'duplicate')] : []),
    ...(rejected ? [`${count(rejected)} rejected`] : []),
  ];
  const ways = Object.entries(routes).map(([route, urls], _, all) =>
    all.length > 1 ? `${route} (${count(urls)})` : route,
  );
  return `run ${run}: ${counts.join(', ')}; ${ways.length > 1 ? 'routes' : 'route'}: ${ways.join(', ')}`;
}

/**
 * Runs `fetch` or `enqueue`, telling the user what becomes of the input. Returns the run, if it came to exist, and
 * whether it was interrupted.
 */
async function produce(
  client: Client,
  files: string[],
  flags: Flags,
  call: (options: EnqueueOptions) => Promise<Run>,
): Promise<{ run: Run | undefined; interrupted: boolean; whole: boolean }> {
  const signal = interruption(() => void client.close(0));
  signal.addEventListener('abort', () =>
    say('stopping: storing what is in flight (Ctrl-C again hands it back instead)'),
  );
  let run: Run | undefined;
  let whole = false;
  let rejections = 0;
  try {
    await call({
      ...flags,
      signal,
      onWarning: warn,
      onOpen: (opened) => (run = opened),
      onRejected: ({ place, why, text }) => {
        if (++rejections <= NAMED_REJECTIONS) say(`${place}: ${why}${text && !why.includes(text) ? `: ${text}` : ''}`);
        if (rejections === NAMED_REJECTIONS + 1)
          say('further bad records are only counted; `export --join` lists them all');
      },
      onAdded: (intake) => {
        whole = true;
        if (files.length > 0) say(intakeLine(run?.id ?? '', intake));
      },
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return { run, interrupted: signal.aborted, whole };
}

async function sayHowToResume(
  command: string,
  run: Run | undefined,
  files: string[],
  flags: Flags,
  whole: boolean,
): Promise<void> {
  process.exitCode = EXIT.interrupted;
  if (!run) return;
  const status = flags.json && (await run.status().catch(() => null));
  if (status) report(true, { ...status, ...countsOf(run) }, String);
  // A run that got no URL yet is not kept, so until its input is in, its options are needed again.
  const { run: _, out, concurrency, failUnder, wait, stallTimeout, json, ...ofInput } = flags;
  const kept = Object.entries({ ...(!whole && ofInput), out, concurrency, failUnder, wait, stallTimeout, json });
  const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const options = kept.flatMap(([name, value]) =>
    value === undefined ? [] : [flagOf(name), ...(value === true ? [] : [String(value)])],
  );
  // A password in a URL is not printed.
  const inputs = whole ? [] : files.map((file) => file.replace(/\/\/[^/]*@/, '//'));
  const words = [command, ...inputs, '--run', run.id, ...options];
  say(`interrupted, with nothing lost. To go on: ${commandLine(...words)}`);
}

const countsOf = ({ intake }: Run): object => ({ added: 0, duplicates: 0, rejected: 0, routes: {}, ...intake });

async function fetch(files: string[], flags: Flags): Promise<void> {
  const { out, json } = flags;
  if (out === '-' && json) throw new UsageError('--json and --out - would both write to stdout; give --out a file');
  if (out !== undefined) await checkOutput({ out });
  await connected(async (client) => {
    let stopProgress = (): void => {};
    const { run, interrupted, whole } = await produce(client, files, flags, (options) =>
      client.fetch(inputOf(files, flags), {
        ...options,
        onOpen: (opened) => {
          options.onOpen?.(opened);
          stopProgress = showProgress(opened);
        },
      }),
    ).finally(() => stopProgress());
    if (interrupted || !run) return sayHowToResume('fetch', run, files, flags, whole);

    const status = await run.status();
    if (out !== undefined) await run.export({ out });
    const summary = await summaryOf(client, run, status, out === '-' ? 'on stdout' : out);
    if (json || out === '-') say(summary);
    if (out !== '-') report(json, { ...status, ...countsOf(run) }, () => summary);
    process.exitCode = exitCodeFor(status, flags.failUnder);
  });
}

async function enqueue(files: string[], flags: Flags): Promise<void> {
  if (!flags.wait && (flags.failUnder ?? flags.stallTimeout) !== undefined) {
    throw new UsageError('--fail-under and --stall-timeout are about waiting for the run; add --wait');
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

const withRunOptions = (command: Command): Command =>
  withListOptions(
    command
      .argument('[input...]', 'URLs, files (text, CSV, JSON Lines, JSON, XML, .xlsx, .gz), - for stdin, or sitemap:URL')
      .option('--run <id>', "the run's id; an existing run is added to and resumed (default: a new id)")
      .option('--policy <file>', "the run's policy, in YAML")
      .option('--allow-private', 'allow private and loopback addresses')
      .addOption(
        new Option('--follow <what>', 'add the links on each page, or only its next page').choices(['links', 'next']),
      )
      .option(
        '--max-depth <n>',
        'how far to follow; inputs are at 0 (default: 5 for links, none for next)',
        wholeNumber(0),
      )
      .option('--max-pages <n>', 'the most URLs that the run may have', wholeNumber(1))
      .option('--since <run>', 'ask only for what has changed since that run'),
  ).addOption(failUnderOption());

export function runCommands(program: Command): void {
  const fetching = withRunOptions(
    program.command('fetch').description('fetch URLs in this process, and print a summary'),
  )
    .option('--out <file>', 'write the results there at the end: .jsonl or .csv, also with .gz; - for stdout')
    .addOption(concurrencyOption())
    .addOption(jsonOption())
    .action(fetch);
  example(fetching, 'fetch urls.txt --run monday --out pages.jsonl', 'fetch --run monday');

  const enqueueing = withRunOptions(
    program.command('enqueue').description("add URLs to a run, for the fleet's workers"),
  )
    .option('--wait', 'wait until the run is no longer running')
    .addOption(stallOption())
    .addOption(jsonOption())
    .action(enqueue);
  example(enqueueing, 'enqueue products.csv --run prices --policy shop.yaml --wait');
}
