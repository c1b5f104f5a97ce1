import { type ChangeSummary, summariseChanges } from '@steadfetch/admin';
import type { Change } from '@steadfetch/core';
import { count } from '../view/format.ts';
import type { Content } from '../view/html.ts';
import { callout, counted, expandable, link, note, runPath, section, tiles } from '../view/parts.ts';
import { dataTable, downloads } from './data-table.ts';
import { runView } from './run-page.ts';

const MOST_GONE = 50;

function changesBody(run: string, { counts, earlier, caveat, gone }: ChangeSummary): Content {
  const pages = (change: Change): Content =>
    link(runPath(run, '/urls', { state: 'ok', change }), count(counts[change]));
  const rows = gone.map(({ url, state, http_status, data }) => ({
    cells: [expandable(url), state === 'failed' ? `HTTP ${http_status}` : 'unlisted'],
    data,
  }));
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
    rows.length > 0 &&
      section('Gone, with the data that they last had', [
        dataTable(['*URL', 'Why'], rows),
        counts.gone + counts.unlisted > rows.length &&
          note(`The first ${rows.length} are shown. A download has them all.`),
      ]),
  ];
}

export const changesPage = runView(async ({ client, recent, run }) => {
  const summary = await recent.get(['changes', run.key], () =>
    summariseChanges(client.context.store, run.id, MOST_GONE),
  );
  return { tab: 'Changes', body: counted(summary, (found) => changesBody(run.id, found)) };
});
