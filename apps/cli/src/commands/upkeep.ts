import { UsageError } from '@steadfetch/core';
import { setup } from '@steadfetch/services';
import type { Command } from 'commander';
import { age, example, jsonOption } from '../options.ts';
import { plural, report, say, table } from '../print.ts';
import { connected } from '../session.ts';

async function install({ browser, json }: { browser?: boolean; json?: boolean }): Promise<void> {
  const programs = await setup(process.env, { browser, say });
  const rows = Object.entries(programs).map(([name, program]) => [
    name,
    program?.version ?? 'not installed',
    program?.path ?? '',
  ]);
  report(json, programs, () => table(rows));
}

async function prune(
  pattern: string | undefined,
  { olderThan, archive, dryRun, json }: { olderThan?: number; archive?: boolean; dryRun?: boolean; json?: boolean },
): Promise<void> {
  if (olderThan === undefined && (!archive || pattern !== undefined))
    throw new UsageError('give --older-than an age such as 30d, or use --archive alone to remove only spare files');
  await connected(async (client) => {
    const pruned = await client.prune({ pattern, olderThanSeconds: olderThan, archive, dryRun });
    const { runs, urls, files } = pruned;
    const removed = dryRun ? 'Would remove' : 'Removed';
    const lines: string[] = [];
    if (runs.length > 0)
      lines.push(`${removed} ${plural(runs.length, 'run')} with ${plural(urls, 'URL')}: ${runs.join(', ')}`);
    else if (olderThan !== undefined) lines.push('No run finished that long ago.');
    if (files) lines.push(`${removed} ${plural(files.length, 'archive file')} that no result needs.`);
    if (files && dryRun)
      lines.push(...(runs.length > 0 ? ["That is without those runs' own files."] : []), files.join('\n'));
    report(json, pruned, () => lines.join('\n').trim());
  });
}

export function upkeepCommands(program: Command): void {
  const pruning = program
    .command('prune')
    .summary('remove old runs')
    .description(
      'Removes finished runs, with their pages and evidence. A pattern such as shop-* removes only the runs that match.',
    )
    .argument('[pattern]')
    .option('--older-than <age>', 'remove runs that finished at least this long ago, such as 12h or 30d', age)
    .option('--archive', "remove this installation's archive files that no result needs")
    .option('--dry-run', 'list those runs and files, and remove nothing')
    .addOption(jsonOption())
    .action(prune);
  example(pruning, 'prune --older-than 30d', "prune 'shop-*' --older-than 30d", 'prune --archive');

  const installing = program
    .command('setup')
    .summary('install Redis and Postgres')
    .description('Installs Redis and Postgres for the private servers, if they are missing.')
    .option('--browser', 'install Chromium too, for render: true')
    .addOption(jsonOption())
    .action(install);
  example(installing, 'setup --browser');
}
