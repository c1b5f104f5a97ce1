import { type Link, type LinksOptions, UsageError } from '@steadfetch/core';
import { checkOutput, choicesOf, writeRows } from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import type { Store } from '@steadfetch/store';

const FIELDS = ['found_on', 'url', 'text', 'state', 'reason', 'http_status'] as const;

/** One row for each page and link of a run with --check-links. */
export async function* linksOf(store: Store, name: string, broken: boolean): AsyncGenerator<Link> {
  const run = await findRun(store, name);
  if (!run.options.checkLinks)
    throw new UsageError(
      `the run "${name}" has not checked its links; to do so now: steadfetch fetch --run ${name} --check-links`,
    );
  yield* store.crawls.links(run, broken);
}

/** Writes those rows, and returns how many. */
export async function exportLinks(store: Store, name: string, options: LinksOptions): Promise<number> {
  const { broken = false, format, out, stream = process.stdout } = options;
  const choices = choicesOf({ format, out });
  await checkOutput(choices, stream);
  const columns = FIELDS.map((field) => ({
    name: field,
    type: field === 'http_status' ? ('integer' as const) : ('text' as const),
    of: (link: Link) => link[field],
  }));
  return writeRows(linksOf(store, name, broken), columns, choices, stream);
}
