import { exportLinks } from '@steadfetch/admin';
import type { LinksOptions } from '@steadfetch/core';
import { type Command, Option } from 'commander';
import { example } from '../options.ts';
import { plural, say } from '../print.ts';
import { connected } from '../session.ts';

const links = (id: string, options: LinksOptions): Promise<void> =>
  connected(async (client) => {
    const rows = await exportLinks(client.context.store, id, options);
    if (options.out !== undefined && options.out !== '-') say(`wrote ${plural(rows, 'link')} to ${options.out}`);
  });

export function linksCommand(program: Command): void {
  const command = program
    .command('links')
    .summary('write the links that a crawl checked, or left out')
    .description(
      'Writes one row for each link on each page. Unless you give --left-out, the run must have been fetched with --check-links.',
    )
    .argument('<run>')
    .option('--broken', 'only links whose URL failed')
    .option('--left-out', 'the links that the crawl did not follow, each with the reason')
    .addOption(new Option('--format <format>', 'the format (default: jsonl)').choices(['jsonl', 'csv']))
    .option('--out <file>', 'a file, whose name decides the format; .gz compresses (default: stdout)')
    .action(links);
  example(command, 'links docs --broken --out broken.csv');
}
