import { type LeftOutLink, type Link, type LinksOptions, UsageError } from '@steadfetch/core';
import { choicesOf, writeRows } from '@steadfetch/formats';
import { findRun } from '@steadfetch/producer';
import type { Store } from '@steadfetch/store';
import { withOutput } from './export/out.ts';

const FIELDS = ['found_on', 'url', 'text', 'state', 'reason', 'http_status'] as const;
const LEFT_OUT_FIELDS = ['found_on', 'url', 'left_out'] as const;

/** One row for each page and link of a run with --check-links. */
async function* linksOf(store: Store, name: string, broken: boolean): AsyncGenerator<Link> {
  const run = await findRun(store, name);
  if (!run.options.checkLinks)
    throw new UsageError(
      `the run "${name}" has not checked its links; to do so now: steadfetch fetch --run ${name} --check-links`,
    );
  yield* store.crawls.links(run, broken);
}

/** One row for each page and link that a crawl did not follow. */
async function* leftOutOf(store: Store, name: string): AsyncGenerator<LeftOutLink> {
  const run = await findRun(store, name);
  if (!run.options.follow && !(await store.crawls.exists(run.id)))
    throw new UsageError(
      `the run "${name}" has followed no links; to do so now: steadfetch fetch --run ${name} --follow links`,
    );
  yield* store.crawls.leftOut(run.id);
}

/** The rows that the options choose. */
export function chosenLinks(
  store: Store,
  name: string,
  { broken = false, leftOut }: LinksOptions,
): AsyncGenerator<Link | LeftOutLink> {
  if (broken && leftOut) throw new UsageError('--broken and --left-out are two lists; ask for one at a time');
  return leftOut ? leftOutOf(store, name) : linksOf(store, name, broken);
}

/** Writes rows of links with the columns `fields`, and returns how many. */
async function writeLinks(
  rows: AsyncIterable<Link | LeftOutLink>,
  fields: readonly (keyof (Link & LeftOutLink))[],
  { format, out, stream = process.stdout }: LinksOptions,
): Promise<number> {
  const choices = await withOutput(choicesOf({ format, out }), stream, process.env);
  const columns = fields.map((field) => ({
    name: field,
    type: field === 'http_status' ? ('integer' as const) : ('text' as const),
    of: (link: Partial<Link & LeftOutLink>) => link[field],
  }));
  return writeRows(rows, columns, choices, stream);
}

export const exportLinks = async (store: Store, name: string, options: LinksOptions): Promise<number> =>
  writeLinks(chosenLinks(store, name, options), options.leftOut ? LEFT_OUT_FIELDS : FIELDS, options);

/** One row for each page and dead link. A page that answered with success, and then failed `expect`, is not dead. */
export async function* deadLinksOf(
  store: Store,
  run: { id: number; name: string },
  through?: number,
): AsyncGenerator<Link> {
  for await (const link of store.crawls.links(run, true, through))
    if (Math.floor((link.http_status ?? 0) / 100) !== 2) yield link;
}

export const exportDeadLinks = async (store: Store, name: string, options: LinksOptions): Promise<number> =>
  writeLinks(deadLinksOf(store, await findRun(store, name)), FIELDS, options);
