// What `fetch` and `enqueue` tell the user about their input, and about going on after an interruption.

import type { CrawlOptions, Intake } from '@steadfetch/core';
import type { EnqueueOptions, Run } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import { EXIT } from './exit.ts';
import { exportFlagsIn } from './export-flags.ts';
import { commandLine, count, plural, report, say, warn } from './print.ts';
import { interruption } from './session.ts';

export interface Flags extends Pick<EnqueueOptions, 'run' | 'policy' | 'allowPrivate'>, CrawlOptions {
  urlColumn?: string;
  encoding?: string;
  out?: string;
  concurrency?: number;
  hooks?: string;
  wait?: boolean;
  stallTimeout?: number;
  json?: boolean;
}

/** A list with the wrong separator could otherwise bury the terminal. */
const NAMED_REJECTIONS = 1000;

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
export async function produce(
  client: Client,
  files: string[],
  flags: Flags,
  call: (options: EnqueueOptions) => Promise<Run>,
  wasDone = false,
): Promise<{ run: Run | undefined; interrupted: boolean; whole: boolean }> {
  const signal = interruption(() => void client.close(0));
  signal.addEventListener('abort', () =>
    say('stopping: waiting to store the requests in flight (press Ctrl-C again to stop now, and fetch them later)'),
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
        // Where a run that was done gets nothing new, the summary's first line says so.
        if (files.length > 0 && !(wasDone && intake.added === 0)) say(intakeLine(run?.id ?? '', intake));
      },
    });
  } catch (error) {
    if (!signal.aborted) throw error;
  }
  return { run, interrupted: signal.aborted, whole };
}

export async function sayHowToResume(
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
  const { run: _, out, concurrency, hooks, wait, stallTimeout, json, ...ofInput } = flags;
  const kept = Object.entries({
    ...(!whole && ofInput),
    out,
    ...exportFlagsIn(flags),
    ...('join' in flags && { urlColumn: flags.urlColumn, encoding: flags.encoding }),
    concurrency,
    hooks,
    wait,
    stallTimeout,
    json,
  });
  const flagOf = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  const options = kept.flatMap(([name, value]) =>
    [value ?? []].flat().flatMap((one) => [flagOf(name), ...(one === true ? [] : [String(one)])]),
  );
  // A password in a URL is not printed.
  const inputs = whole ? [] : files.map((file) => file.replace(/\/\/[^/]*@/, '//'));
  const words = [command, ...inputs, '--run', run.id, ...options];
  const state = inputs.includes('-')
    ? 'interrupted before the end of stdin; send all of stdin again (URLs that the run has are not added twice)'
    : 'interrupted, with nothing lost';
  say(`${state}. To go on: ${commandLine(...words)}`);
}

export const countsOf = ({ intake }: Run): object => ({ added: 0, duplicates: 0, rejected: 0, routes: {}, ...intake });
