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

const prune = (
  pattern: string | undefined,
  { olderThan, dryRun, json }: { olderThan: number; dryRun?: boolean; json?: boolean },
): Promise<void> =>
  connected(async (client) => {
    const pruned = await client.prune({ pattern, olderThanSeconds: olderThan, dryRun });
    const { runs, urls } = pruned;
    const text = `${dryRun ? 'Would remove' : 'Removed'} ${plural(runs.length, 'run')} with ${plural(urls, 'URL')}: ${runs.join(', ')}`;
    report(json, pruned, () => (runs.length > 0 ? text : 'No run finished that long ago.'));
  });

export function upkeepCommands(program: Command): void {
  const pruning = program
    .command('prune')
    .summary('remove old runs')
    .description(
      'Removes finished runs, with their pages and evidence. A pattern such as shop-* removes only the runs that match.',
    )
    .argument('[pattern]')
    .requiredOption('--older-than <age>', 'remove runs that finished at least this long ago, such as 12h or 30d', age)
    .option('--dry-run', 'list those runs, and remove nothing')
    .addOption(jsonOption())
    .action(prune);
  example(pruning, 'prune --older-than 30d', "prune 'shop-*' --older-than 30d");

  const installing = program
    .command('setup')
    .summary('install Redis and Postgres')
    .description('Installs Redis and Postgres for the private servers, if they are missing.')
    .option('--browser', 'install Chromium too, for render: true')
    .addOption(jsonOption())
    .action(install);
  example(installing, 'setup --browser');
}
