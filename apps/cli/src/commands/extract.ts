import { type Extraction, FLEET_QUEUE, type Status } from '@steadfetch/core';
import type { Run } from '@steadfetch/sdk';
import type { Client } from '@steadfetch/sdk/client';
import type { Command } from 'commander';
import { changesAdvice } from '../changes.ts';
import { EXIT } from '../exit.ts';
import { keepHeapSmall } from '../heap.ts';
import { example, hooksOption, jsonOption, wholeNumber } from '../options.ts';
import { clearLive, commandLine, count, duration, plural, report, say, showLive, warn } from '../print.ts';
import { connected, interruption } from '../session.ts';
import { summaryOf } from '../summary.ts';

interface Flags {
  policy?: string;
  hooks?: string;
  sample?: number;
  json?: boolean;
}

const MOST_SAMPLED = 10_000;

/** Shows progress on stderr: live on a terminal, else a line every few seconds. */
function progressOf(total: number): (place: number) => void {
  const live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  const began = performance.now();
  let shownAt = began;
  return (place) => {
    const now = performance.now();
    if (now - shownAt < (live ? 250 : 2000)) return;
    shownAt = now;
    const perSecond = (place * 1000) / (now - began);
    const left = duration(Math.max(0, total - place) / perSecond);
    const line = `${count(place)}/${count(Math.max(total, place))}, ${count(Math.round(perSecond))}/s, ${left} left`;
    if (live) showLive([line]);
    else say(line);
  };
}

async function describe(client: Client, done: Extraction, status: Status, { hooks }: Flags): Promise<string> {
  const { run_id, pending } = status;
  const ofFleet = (await client.context.store.runs.find(run_id))?.queue === FLEET_QUEUE;
  const follow = ofFleet
    ? ['enqueue', '--run', run_id]
    : ['fetch', '--run', run_id, ...(hooks ? ['--hooks', hooks] : [])];
  const lines = [
    `Applied the rules to ${plural(done.pages, 'stored page')}, and saved the new data.`,
    done.now_ok + done.now_failed > 0 &&
      `Of those, ${count(done.now_ok)} became ok and ${count(done.now_failed)} became failed.`,
    done.without_body > 0 && `Left as they were, since no body is stored: ${plural(done.without_body, 'page')}.`,
    done.with_new_links > 0 &&
      `Not followed yet: the links of ${plural(done.with_new_links, 'page')}. To follow them: ${commandLine(...follow)}`,
    pending > 0 &&
      status.workers > 0 &&
      'The run is still going, so pages that were in flight may have the old rules. Run this again when it is done.',
  ];
  return lines.filter(Boolean).join('\n');
}

async function extractAll(client: Client, run: Run, flags: Flags, signal: AbortSignal): Promise<void> {
  const onProgress = progressOf((await run.status()).total);
  const done = await run.extract({ ...flags, signal, onProgress, onWarning: warn }).finally(clearLive);
  const status = await run.status();
  const sections = [
    await describe(client, done, status, flags),
    await summaryOf(client, run, status),
    await changesAdvice(client, status),
  ];
  const text = sections.filter(Boolean).join('\n\n');
  if (flags.json) say(text);
  report(flags.json, { ...status, ...done }, () => text);
}

const extract = (id: string, flags: Flags): Promise<void> =>
  connected(async (client) => {
    // Parsing makes much garbage. With less room for it, this takes a seventh longer.
    keepHeapSmall(100);
    const run = await client.run(id);
    const signal = interruption(() => {});
    try {
      if (flags.sample === undefined) return await extractAll(client, run, flags, signal);
      for (const { body: _, ...result } of await run.sample(flags.sample, { ...flags, signal }))
        report(true, result, String);
    } catch (error) {
      if (!signal.aborted) throw error;
      say('interrupted, with nothing lost. Some pages may still have their old data; run the same command again.');
      process.exitCode = EXIT.interrupted;
    }
  });

export function extractCommand(program: Command): void {
  const command = program
    .command('extract')
    .summary("extract a run's data again, from its stored pages")
    .description(
      "Applies the policy's rules and parsers again to a run's stored pages, and sends no request. " +
        'Use it after you have corrected a selector.',
    )
    .argument('<run>')
    .option('--policy <file>', 'take the keys that read a page from this policy; the run keeps its other keys')
    .addOption(hooksOption())
    .option('--sample <n>', 'print that many results as JSON Lines, and change nothing', wholeNumber(1, MOST_SAMPLED))
    .addOption(jsonOption())
    .action(extract);
  example(command, 'extract shop --policy shop.yaml --sample 5', 'extract shop --policy shop.yaml');
}
