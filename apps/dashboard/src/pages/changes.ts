import { type ChangeSummary, summariseChanges } from '@steadfetch/admin';
import type { Change } from '@steadfetch/core';
import { count } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { callout, counted, expandable, link, note, runPath, section, tiles } from '../view/parts.ts';
import { dataTable, downloads } from './data-table.ts';
import { itemChangesSection } from './item-changes.ts';
import { type RunRequest, runView } from './run-page.ts';
import { seriesSection } from './series.ts';
import { pageTable } from './url-list.ts';

const MOST_ROWS = 50;

function countsBody(run: string, { counts, earlier, caveat }: ChangeSummary): Content {
  const pages = (change: Change): Content =>
    link(runPath(run, '/urls', { state: 'ok', change }), count(counts[change]));
  return [
    caveat && callout('warn', `${caveat[0]?.toUpperCase()}${caveat.slice(1)}.`),
    section(
      earlier ? `Since ${earlier}` : 'Changes',
      tiles(
        ['New', pages('new')],
        ['Changed', pages('changed')],
        ['Same', pages('same')],
        ['Gone', count(counts.gone)],
        ['Moved', count(counts.moved)],
        ['Unlisted', count(counts.unlisted)],
      ),
      downloads(run, 'Download the new, changed and gone as', { changed: 'true' }),
    ),
  ];
}

async function changedPages(request: RunRequest, { counts }: ChangeSummary): Promise<Content> {
  if (counts.changed === 0) return null;
  const { inspector, run } = request;
  const set = { state: 'ok', change: 'changed' } as const;
  const { rows, next } = await inspector.urls(run, set, { after: 0 }, MOST_ROWS);
  const all = next && link(runPath(run.id, '/urls', set), `All ${count(counts.changed)}`);
  return section('Changed pages', await pageTable(request, rows), all);
}

async function gonePages(request: RunRequest, { counts, gone }: ChangeSummary): Promise<Content> {
  if (gone.length === 0) return null;
  const rows = gone.map(({ url, state, http_status, data }) => ({
    cells: [expandable(url), state === 'failed' ? `HTTP ${http_status}` : 'unlisted'],
    data,
  }));
  return section('Gone, with the data that they last had', [
    await dataTable(request, ['*URL', 'Why'], rows),
    counts.gone + counts.unlisted > rows.length && note(`The first ${rows.length} are shown. A download has them all.`),
  ]);
}

export const changesPage = runView(async (request) => {
  const { client, recent, run } = request;
  const read = async (): Promise<{ counts: Content; pages: Content }> => {
    const summary = await summariseChanges(client.context.store, run.id, MOST_ROWS);
    const pages = await Promise.all([changedPages(request, summary), gonePages(request, summary)]);
    return { counts: countsBody(run.id, summary), pages };
  };
  const [changes, series, items] = await Promise.all([
    recent.get(['changes', run.key], read),
    seriesSection(request),
    itemChangesSection(request),
  ]);
  const parts = [counted(changes, ({ counts }) => counts), series, items, changes?.value.pages];
  return { tab: 'Changes', body: parts.map((part) => html`<div>${part}</div>`) };
});
