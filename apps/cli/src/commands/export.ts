import { isPattern } from '@steadfetch/admin';
import type { ExportOptions } from '@steadfetch/core';
import { writeLines } from '@steadfetch/formats';
import type { Command } from 'commander';
import { withExportFlags } from '../export-flags.ts';
import { keepHeapSmall } from '../heap.ts';
import { example, wholeNumber, withListOptions } from '../options.ts';
import { plural, say, warn } from '../print.ts';
import { connected } from '../session.ts';

const exportRun = (id: string, options: ExportOptions): Promise<void> =>
  connected(async (client) => {
    // The status is read first, as a run that ends meanwhile may still have been exported in part.
    const status = (await isPattern(client.context.store, id)) ? null : await (await client.run(id)).status();
    if (options.key) keepHeapSmall();
    const rows = await client.export(id, { ...options, onWarning: warn });
    if (status && status.state !== 'done')
      warn(`the run is ${status.state}, with ${plural(status.pending, 'URL')} pending, so this is not all of it`);
    for (const { message } of status?.problems ?? []) warn(message);
    const { out = '-', files } = options;
    const written = plural(rows, options.rows === undefined ? 'result' : 'row');
    if (out !== '-') say(`wrote ${written} to ${out}${files === undefined ? '' : `, and the bodies to ${files}`}`);
  });

const evidence = (id: string, options: { url?: string; host?: string; last?: number }): Promise<void> =>
  connected(async (client) => writeLines((await client.run(id)).evidence(options), process.stdout));

export function exportCommands(program: Command): void {
  const exporting = program
    .command('export')
    .summary("write a run's results")
    .description(
      'Writes one result for each URL of a run, in input order. A pattern such as shop-* writes each matching run that is done with no problem, oldest first.',
    )
    .argument('<run>')
    .option('--out <file>', 'a .jsonl, .csv, .tsv or .parquet file; .gz compresses (default: stdout)');
  example(
    withExportFlags(withListOptions(exporting)).action(exportRun),
    'export monday --state failed',
    'export prices --join products.csv --out prices.csv',
    'export shop --rows items --out items.parquet',
    'export shop-tuesday --changed --fields change,url,price',
    "export 'shop-*' --changed --rows items --key id --out history.csv",
    'export docs --unique --files pages --out pages.csv',
  );

  const listing = program
    .command('evidence')
    .summary('write the record of each attempt')
    .description('Writes one JSON line for each attempt of a run, oldest first.')
    .argument('<run>')
    .option('--url <url>', 'only this URL')
    .option('--host <host>', 'only this host')
    .option('--last <n>', 'only the last n attempts', wholeNumber(1))
    .action(evidence);
  example(listing, 'evidence monday --host example.com --last 20');
}
