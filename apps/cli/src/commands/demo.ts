import type { Policy } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import type { Command } from 'commander';
import { type Site, startSites } from '../demo/sites.ts';
import { EXIT } from '../exit.ts';
import { example, jsonOption } from '../options.ts';
import { commandLine, count, report, say, table } from '../print.ts';
import { showProgress } from '../progress.ts';
import { connected, interruption } from '../session.ts';
import { headline } from '../summary.ts';

/** The breaker's times are shortened so that the tour is short; the rest is the defaults. */
const POLICY: Policy = {
  allow_private: ['127.0.0.1/32'],
  defaults: { route: 'direct', breaker: { cooldown_seconds: 3, give_up_seconds: 10 }, extract: { price: '.price' } },
};

async function tour(client: Client, sites: Site[], json: boolean | undefined): Promise<void> {
  const urls = sites.flatMap((site) => site.urls);
  say(`Fetching ${urls.length} URLs from ${sites.length} local sites that misbehave. It takes about 15 seconds.`);
  const signal = interruption(() => void client.close(0));
  let stopProgress = (): void => {};
  const id = `demo-${new Date().toISOString().slice(0, 19).replace(/\D/g, '')}`;
  const run = await client
    .fetch(urls, { run: id, policy: POLICY, signal, onOpen: (opened) => (stopProgress = showProgress(opened)) })
    .catch((error) => (signal.aborted ? null : Promise.reject(error)))
    .finally(() => stopProgress());
  if (!run) {
    process.exitCode = EXIT.interrupted;
    // Its sites end with this process, so nobody could go on with it.
    await client
      .run(id)
      .then((left) => left.cancel())
      .catch(() => {});
    return say('interrupted; the demo is cancelled');
  }

  const [status, failures] = await Promise.all([run.status(), run.failures()]);
  const rows = sites.map(({ about, host, urls, seen }) => {
    const own = failures.filter((group) => group.target_host === host);
    const lost = own.reduce((sum, group) => sum + group.urls, 0);
    const reasons = own.map((group) => `${count(group.urls)} ${group.reason}: ${group.error}`).join('; ');
    return [about, urls.length, urls.length - lost, seen.requests, reasons];
  });
  const early = sites.reduce((sum, site) => sum + site.seen.early, 0);
  const next = [
    ['The pages:', commandLine('export', id, '--fields', 'url,state,price')],
    ['Each attempt:', commandLine('evidence', id)],
    ['In a browser:', commandLine('dashboard')],
    ['Your own URLs:', commandLine('fetch', 'urls.txt', '--out', 'pages.jsonl')],
  ];
  report(json, status, () =>
    [
      headline(status),
      table([['the site', 'URLs', 'stored', 'requests it saw', 'why not the rest'], ...rows]),
      `Requests sent while a Retry-After was running: ${early}.`,
      table(next),
    ].join('\n\n'),
  );
}

async function demo({ json }: { json?: boolean }): Promise<void> {
  const sites = await startSites();
  try {
    await connected((client) => tour(client, sites, json));
  } finally {
    for (const site of sites) site.close();
  }
}

export function demoCommand(program: Command): void {
  const touring = program
    .command('demo')
    .summary('fetch from local sites that misbehave')
    .description(
      'Starts local sites that misbehave, fetches from them, and shows the outcome. It takes about 15 seconds.',
    );
  example(touring.addOption(jsonOption()).action(demo), 'demo');
}
