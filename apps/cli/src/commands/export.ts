import { type ExportOptions, RESULT_STATES } from '@steadfetch/core';
import { writeLines } from '@steadfetch/formats';
import { type Command, Option } from 'commander';
import { example, wholeNumber, withListOptions } from '../options.ts';
import { plural, say } from '../print.ts';
import { connected } from '../session.ts';

const exportRun = (id: string, options: ExportOptions): Promise<void> =>
  connected(async (client) => {
    const rows = await (await client.run(id)).export(options);
    if (options.out !== undefined && options.out !== '-') say(`wrote ${plural(rows, 'result')} to ${options.out}`);
  });

const evidence = (id: string, options: { url?: string; host?: string; last?: number }): Promise<void> =>
  connected(async (client) => writeLines((await client.run(id)).evidence(options), process.stdout));

export function exportCommands(program: Command): void {
  const exporting = program
    .command('export')
    .description('write one result for each URL, in input order')
    .argument('<run>')
    .option('--out <file>', 'a file, whose name decides the format; .gz compresses (default: stdout)')
    .addOption(new Option('--format <format>', 'the format (default: jsonl)').choices(['jsonl', 'csv']))
    .addOption(new Option('--state <state>', 'only results in this state').choices([...RESULT_STATES, 'rejected']))
    .option('--fields <a,b>', 'only these fields; CSV has bodies only if they are named', (text) =>
      text.split(',').map((name) => name.trim()),
    )
    .option('--join <file>', 'give every row of this input file back, with its result');
  example(
    withListOptions(exporting).action(exportRun),
    'export monday --state failed',
    'export prices --join products.csv --out prices.csv',
  );

  const listing = program
    .command('evidence')
    .description('write one JSON line for each attempt, oldest first')
    .argument('<run>')
    .option('--url <url>', 'only this URL')
    .option('--host <host>', 'only this host')
    .option('--last <n>', 'only the latest', wholeNumber(1))
    .action(evidence);
  example(listing, 'evidence monday --host example.com --last 20');
}
