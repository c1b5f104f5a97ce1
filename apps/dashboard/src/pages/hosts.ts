import type { HostState } from '@steadfetch/core';
import { count, duration, figure, upcoming } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import { action, address, badge, counted, empty, link, note, runPath, table } from '../view/parts.ts';
import type { View } from './request.ts';

const MOST_HOSTS = 100;
const MOST_POLICY_LINKS = 3;

const limits = (concurrency: number | null, rate: number | null): string =>
  [concurrency !== null && `${concurrency} at once`, rate !== null && `${figure(rate)} a second`]
    .filter(Boolean)
    .join(', ');

/** A run's own policy decides its limits on a host, so the fleet's is linked only where no run is active there. */
function policyLinks({ host, runs }: HostState): Content {
  if (runs.length === 0) return link(address('/policy', { host }), 'Policy');
  const links = runs
    .slice(0, MOST_POLICY_LINKS)
    .map((run, i) => [i > 0 && ', ', link(runPath(run, '/policy', { host }), `Policy in ${run}`)]);
  return [links, runs.length > MOST_POLICY_LINKS && `, and ${runs.length - MOST_POLICY_LINKS} more runs`];
}

function coveredNote(name: string, all: HostState[]): Content {
  const covered = all.filter(({ host, paused_as }) => host !== name && paused_as.includes(name));
  return covered.length > 0 && note(`this pause covers ${covered.map(({ host }) => host).join(', ')}`);
}

/** The pauses of wider names, such as `*.example.com`. Each gets a row, since only that name lifts it. */
function widerPauses(all: HostState[]): string[] {
  const names = new Set(all.flatMap(({ paused_as }) => paused_as));
  for (const { host } of all) names.delete(host);
  return [...names];
}

const widerPauseRow = (name: string, all: HostState[]): Content[] => [
  [html`<strong>${name}</strong> `, badge('paused'), coveredNote(name, all)],
  ...Array(5).fill(null),
  action('/resume', 'Resume', { host: name }),
];

function pauseNotes(
  { host, paused_as, paused_by_policy, paused_in, paused_until }: HostState,
  all: HostState[],
): Content {
  const wider = paused_as.filter((name) => name !== host);
  return [
    coveredNote(host, all),
    wider.length > 0 && note(`covered by the pause of ${wider.join(' and ')}`),
    paused_by_policy
      ? note('its policy says paused: true')
      : paused_in.length > 0 &&
        note(`paused only for the run ${paused_in.join(' and the run ')}, whose policy says paused: true`),
    paused_until && note(`asked for a pause, which ends ${upcoming(paused_until)}`),
  ];
}

/** Only a pause under the row's own name is lifted from that row. */
function pauseButton({ host, paused, paused_as }: HostState): Content {
  if (paused_as.includes(host)) return action('/resume', 'Resume', { host });
  return !paused && action('/pause', 'Pause', { host });
}

function hostRow(host: HostState, _: number, all: HostState[]): Content[] {
  const learnt = limits(host.learnt_concurrency, host.learnt_rate);
  const delay = host.crawl_delay_seconds;
  return [
    [
      html`<strong>${host.host}</strong>`,
      host.paused && [' ', badge('paused')],
      pauseNotes(host, all),
      host.shared_with && note(`shares the limits of ${host.shared_with}`),
    ],
    count(host.backlog),
    count(host.in_flight),
    [
      badge(host.breaker),
      host.breaker_error && note([host.breaker_error, host.probe_at && `; next probe ${upcoming(host.probe_at)}`]),
    ],
    [limits(host.max_concurrency, host.max_rate), note(policyLinks(host))],
    (learnt || delay !== null) && [
      learnt && [learnt, note('estimated from its 429 or 503 answers')],
      delay !== null && [`one every ${duration(delay)}`, note('the Crawl-delay in its robots.txt')],
    ],
    pauseButton(host),
  ];
}

function hostTable(hosts: HostState[]): Content {
  const wider = widerPauses(hosts);
  return table(
    ['*Host', '#Backlog', '#In flight', '*Breaker', '*Configured', '*Set by the host', '#'],
    [...wider.map((name) => widerPauseRow(name, hosts)), ...hosts.map(hostRow)],
    [...wider, ...hosts.map(({ host }) => host)],
  );
}

export const hostsPage: View = async ({ client, recent }) => {
  const list = counted(await recent.get(['hosts'], () => client.hosts(MOST_HOSTS)), (hosts) =>
    hosts.length === 0
      ? empty('No host is busy', 'A host appears here while it has URLs pending, is paused, or has taught a limit.')
      : [
          hostTable(hosts),
          hosts.length >= MOST_HOSTS &&
            note(`The ${MOST_HOSTS} busiest are shown. Any other can be paused by its name.`),
        ],
  );
  const body = html`<div class="heading"><h1>Hosts</h1><form class="tools" method="post" action="/pause">
    <input name="host" required aria-label="Host to pause" placeholder="example.com"><button>Pause host</button></form></div>${list}
    ${note('A pause also covers www. and, if it names no port, every port. *.example.com covers every subdomain.')}`;
  return { title: 'Hosts', body };
};
