import type { CrawlStatus, Link } from '@steadfetch/core';
import type { DepthCount } from '@steadfetch/store';
import { count, plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import {
  callout,
  command,
  counted,
  empty,
  expandable,
  link,
  note,
  runPath,
  section,
  table,
  urlLink,
} from '../view/parts.ts';
import { type RunRequest, runView } from './run-page.ts';

const MOST_DEPTHS = 100;
const MOST_LINKS = 50;
const STATES = ['ok', 'failed', 'skipped', 'pending'] as const;

const BOUNDS: Record<keyof CrawlStatus['not_followed'], string> = {
  max_pages: 'The run had reached --max-pages',
  max_depth: 'They lie deeper than --max-depth',
  scope: 'They lead outside --scope',
  pattern: 'They match no --include, or match an --exclude',
  nofollow: 'Their page says nofollow',
  sign_out: 'They would sign the crawl out',
  trap: 'Their page repeats the one that it was found on, or their path repeats a segment',
};

function depthTable(run: string, depths: DepthCount[]): Content {
  const rows = depths
    .slice(0, MOST_DEPTHS)
    .map((row) => [
      row.depth === 0 ? '0, the inputs' : row.depth,
      ...STATES.map((state) =>
        row[state] > 0
          ? link(runPath(run, '/urls', { state, depth: row.depth }), count(row[state]))
          : html`<span class="muted">0</span>`,
      ),
    ]);
  return [
    table(['Depth', '#OK', '#Failed', '#Skipped', '#Pending'], rows),
    depths.length > MOST_DEPTHS && note(`The first ${MOST_DEPTHS} depths are shown.`),
  ];
}

function notFollowed({ run, status }: RunRequest): Content {
  const rows = Object.entries(BOUNDS).flatMap(([bound, why]) => {
    const links = status.not_followed[bound as keyof typeof BOUNDS];
    return links > 0 ? [[count(links), why]] : [];
  });
  return [
    rows.length > 0
      ? [table(['#Links', '*Why'], rows), note('A link that several pages have may count more than once.')]
      : empty('No link was turned away', 'No cap, scope or pattern has left out a link.'),
    status.skipped > 0 &&
      note([
        link(runPath(run.id, '/urls', { state: 'skipped' }), plural(status.skipped, 'URL')),
        ' that the run has were skipped, as by robots.txt or as duplicates.',
      ]),
  ];
}

async function checkedLinks({ recent, run, status }: RunRequest): Promise<Content> {
  const read = async (): Promise<Link[]> => {
    const links: Link[] = [];
    if (status.failed + status.link_checks.failed === 0) return links;
    for await (const broken of run.links({ broken: true })) if (links.push(broken) > MOST_LINKS) break;
    return links;
  };
  const { total, pending } = status.link_checks;
  const list = counted(await recent.get(['broken', run.key], read), (links) => {
    if (links.length === 0) return empty('No link is broken', pending > 0 && 'Some are still being checked.');
    const rows = links
      .slice(0, MOST_LINKS)
      .map(({ url, text, found_on, http_status, reason }) => [
        [expandable(url), text && note(expandable(text))],
        http_status ?? html`<code>${reason}</code>`,
        expandable(found_on),
      ]);
    return [
      table(['*Link', 'Status', '*Found on'], rows),
      links.length > MOST_LINKS && note(`The first ${MOST_LINKS} are shown.`),
    ];
  });
  return [
    list,
    note(
      html`Beside the crawl's own pages, ${count(total - pending)} of ${plural(total, 'link')} have been checked. To get every broken one: ${command('links', run.id, '--broken')}`,
    ),
  ];
}

/** Without --check-links only followed links are known, each with one of the pages that has it. */
async function failedLinks({ inspector, recent, run }: RunRequest): Promise<Content> {
  const failed = await recent.get(['failed links', run.key], () =>
    inspector.urls(run, { state: 'failed', found: true }, { after: 0 }, MOST_LINKS),
  );
  const list = counted(failed, ({ rows, next }) =>
    rows.length === 0
      ? empty('No followed link is broken', null)
      : [
          table(
            ['*Link', 'Status', '*Found on'],
            rows.map((row) => [
              urlLink(run.id, row),
              row.http_status ?? html`<code>${row.reason}</code>`,
              row.found_on && urlLink(run.id, row.found_on),
            ]),
          ),
          next &&
            note([
              'The first ',
              MOST_LINKS,
              ' are shown. The rest are under ',
              link(runPath(run.id, '/urls'), 'Failures'),
              '.',
            ]),
        ],
  );
  return [
    list,
    note(html`Fetch with <code>--check-links</code> to check every link, and to see every page that has a broken one.`),
  ];
}

export const crawlPage = runView(async (request) => {
  const { inspector, recent, run, options } = request;
  const [depths, warnings, broken] = await Promise.all([
    recent.get(['depths', run.key], () => inspector.depths(run)),
    recent.get(['warnings', run.key], () => run.warnings()),
    options.checkLinks ? checkedLinks(request) : failedLinks(request),
  ]);
  const body = [
    html`<div>${warnings?.value.map((warning) => callout('warn', warning))}</div>`,
    section(
      'Pages by depth',
      counted(depths, (all) => depthTable(run.id, all)),
    ),
    section('Not followed', notFollowed(request)),
    section('Broken links', broken),
  ];
  return { tab: 'Crawl', body };
});
