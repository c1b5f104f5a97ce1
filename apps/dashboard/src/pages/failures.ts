import type { UrlGroup } from '@steadfetch/store';
import { setOf, type UrlFilter } from '../api/url-filter.ts';
import { count, plural } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { counted, empty, expandable, keyed, link, note, runPath, section, table } from '../view/parts.ts';
import type { PageRequest, View } from './request.ts';
import { retryButton } from './retry.ts';

const LARGEST_GROUPS = 5;
const RUNS = 10;

/** Each of a group's most common errors, with how many of its URLs have it. */
function causesOf(run: string, filter: UrlFilter, { causes, urls }: UrlGroup): Content {
  if (causes[0]?.urls === urls) return expandable(causes[0].error ?? '');
  const others = urls - causes.reduce((sum, cause) => sum + cause.urls, 0);
  const lines = causes.map(
    ({ id, error, urls }) =>
      html`<div>${link(runPath(run, '/urls', { ...filter, cause: id }), `${count(urls)} ×`)} ${expandable(error ?? 'no error on record')}</div>`,
  );
  return [lines, others > 0 && note(`and ${count(others)} with other causes`)];
}

/** A group's count, its link and its button all come from one filter, which names every column that was grouped by. */
export function groupTable(run: string, filter: UrlFilter, groups: UrlGroup[]): Content {
  const rows = groups.map((group) => {
    const { host, reason, layer, status, urls } = group;
    const ofHost: UrlFilter = { ...filter, host, match: 'exact' };
    const ofGroup: UrlFilter = { ...ofHost, reason, layer: layer ?? 'none' };
    if (reason === 'http_status') ofGroup.status = String(status ?? 'none');
    return [
      link(runPath(run, '/urls', ofGroup), count(urls)),
      link(runPath(run, '/urls', ofHost), host),
      html`<code>${reason}</code> ${status}`,
      layer,
      causesOf(run, ofGroup, group),
      retryButton(run, 'Retry', ofGroup, urls),
    ];
  });
  const keys = groups.map(({ host, reason, layer, status }) => [host, reason, layer, status].join(' '));
  const rest = (groups[0]?.total ?? 0) - groups.reduce((sum, group) => sum + group.urls, 0);
  return [
    table(['#URLs', 'Host', 'Reason', 'Layer', '*Cause', '#'], rows, keys),
    rest > 0 && note(`And ${plural(rest, 'URL')} in smaller groups; filter the failures to see them.`),
  ];
}

export async function largestFailures({ client, inspector, recent }: PageRequest, name: string): Promise<Content> {
  const filter: UrlFilter = { state: 'failed' };
  const groups = await recent.get(['largest', name], async () =>
    inspector.groups(await client.run(name), setOf(filter), LARGEST_GROUPS),
  );
  return counted(groups, (found) => groupTable(name, filter, found));
}

export const failuresPage: View = async (request) => {
  const failing = (await request.client.runs()).filter((status) => status.failed > 0);
  const sections = failing
    .slice(0, RUNS)
    .map(async ({ run_id, failed }) =>
      keyed(
        run_id,
        section(
          run_id,
          await largestFailures(request, run_id),
          link(runPath(run_id, '/urls'), plural(failed, 'failed URL')),
        ),
      ),
    );
  const body = [
    html`<h1>Failures</h1>`,
    failing.length === 0 &&
      empty('Nothing has failed', 'URLs that fail in recent runs appear here, with their causes.'),
    await Promise.all(sections),
    failing.length > RUNS && note(['Older failures are under ', link('/', 'their runs'), '.']),
  ];
  return { title: 'Failures', body };
};
