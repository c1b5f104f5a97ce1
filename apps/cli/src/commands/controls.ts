import { cancelNotice, pauseNotice, resumeNotice, statusOf } from '@steadfetch/admin';
import { type Filter, REASONS, type Scope, type Status, UsageError } from '@steadfetch/core';
import type { Client } from '@steadfetch/sdk/client';
import { type Command, Option } from 'commander';
import { example, jsonOption } from '../options.ts';
import { commandLine, plural, report, say, warn } from '../print.ts';
import { connected } from '../session.ts';
import { fleetInstead, whoWorks } from '../summary.ts';

interface ScopeFlags {
  host?: string;
  route?: string;
  all?: true;
  json?: boolean;
}

function scopeOf(run: string | undefined, { host, route, all }: ScopeFlags): Scope {
  const given = Object.entries({ run, host, route, all }).filter(([, value]) => value !== undefined);
  if (given.length === 1) return Object.fromEntries(given) as Scope;
  throw new UsageError('name exactly one of: a run, --host HOST, --route NAME, --all');
}

async function sayWhoWorks(client: Client, status: Status): Promise<void> {
  const next = await whoWorks(client, status);
  if (next) say(`nobody is working on ${status.run_id} now; run: ${commandLine(...next)}`);
  const byFleet = await fleetInstead(client, next);
  if (byFleet) say(`or hand it to the fleet: ${byFleet}`);
}

function pause(run: string | undefined, flags: ScopeFlags): Promise<void> {
  const scope = scopeOf(run, flags);
  return connected(async (client) => {
    const steered = await client.pause(scope);
    const text = await pauseNotice(client.context.store, scope, steered);
    report(flags.json, steered, () => text);
  });
}

function resume(run: string | undefined, flags: ScopeFlags): Promise<void> {
  const scope = scopeOf(run, flags);
  return connected(async (client) => {
    const steered = await client.resume(scope);
    const text = await resumeNotice(client.context.store, scope, steered);
    report(flags.json, steered, () => text);
    for (const id of run === undefined ? steered.runs : [run])
      await sayWhoWorks(client, await statusOf(client.context.store, id));
    for (const obstacle of steered.obstacles ?? []) warn(obstacle);
  });
}

const cancel = (id: string, { host, json }: ScopeFlags): Promise<void> =>
  connected(async (client) => {
    const skipped = await (await client.run(id)).cancel({ host });
    const text = await cancelNotice(client.context.store, id, skipped, host);
    report(json, { run_id: id, skipped }, () => text);
  });

const retry = (id: string, { json, ...filter }: Filter & { json?: boolean }): Promise<void> =>
  connected(async (client) => {
    const { retried, redelivered } = await (await client.run(id)).retry(filter);
    const deliveries = redelivered > 0 ? `, and ${plural(redelivered, 'result')} will be delivered again` : '';
    const text =
      retried + redelivered > 0
        ? `${plural(retried, 'URL')} will be tried again${deliveries}.`
        : `No failed URL of run ${id} matches.`;
    report(json, { run_id: id, retried, redelivered }, () => text);
    if (retried + redelivered === 0) return;
    const status = await statusOf(client.context.store, id);
    if (status.blocked_reason) warn(`run ${id} is blocked: ${status.blocked_reason}`);
    await sayWhoWorks(client, status);
  });

const withScope = (command: Command): Command =>
  command
    .argument('[run]')
    .option(
      '--host <host>',
      'this host, in every run; example.com also covers www. and every port, and *.example.com covers subdomains',
    )
    .option('--route <name>', 'this route, in every run')
    .option('--all', 'every run, including those that start later')
    .addOption(jsonOption());

export function controlCommands(program: Command): void {
  const retrying = program
    .command('retry')
    .summary('try failed URLs again')
    .description(
      'Queues failed URLs again, with a fresh allowance of attempts, and probes their hosts again. ' +
        'Results that could not be delivered are sent again too.',
    )
    .argument('<run>')
    .option('--host <host>', 'only this host')
    .addOption(
      new Option(
        '--reason <reason>',
        'only URLs that ended for this reason; robots and cancelled bring skipped URLs back',
      ).choices(REASONS),
    )
    .option('--url <url>', 'only this URL')
    .addOption(jsonOption())
    .action(retry);
  example(retrying, 'retry monday --reason circuit_open');

  example(
    withScope(
      program
        .command('pause')
        .summary('pause a run, a host, a route or all runs')
        .description('Pauses a run, a host, a route or all runs. Their URLs wait until you resume them.'),
    ).action(pause),
    'pause --host example.com',
  );
  const resuming = withScope(
    program
      .command('resume')
      .summary('continue after a pause or a block')
      .description(
        'Ends a pause, or unblocks a run. Proxies that had refused their credentials are tried again. ' +
          'With --all, hosts and routes that you paused stay paused.',
      ),
  );
  example(resuming.action(resume), 'resume monday');

  const cancelling = program
    .command('cancel')
    .summary("skip a run's pending URLs")
    .description("Skips a run's pending URLs. A response that is already on its way is still stored.")
    .argument('<run>')
    .option('--host <host>', "only this host's URLs, and those that a redirect left waiting for it; the run goes on")
    .addOption(jsonOption())
    .action(cancel);
  example(cancelling, 'cancel monday --host example.com');
}
