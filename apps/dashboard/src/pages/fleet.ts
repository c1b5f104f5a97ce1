import type { RouteState } from '@steadfetch/admin';
import { FLEET_QUEUE, type HostState } from '@steadfetch/core';
import { count, figure, plural, price, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import {
  action,
  address,
  badge,
  command,
  counted,
  empty,
  link,
  note,
  section,
  table,
  tiles,
  when,
} from '../view/parts.ts';
import type { View } from './scene.ts';

const MOST_HOSTS = 100;
const MOST_EXITS = 50;

const limits = (concurrency: number | null, rate: number | null): string =>
  [concurrency !== null && `${concurrency} at once`, rate !== null && `${figure(rate)} a second`]
    .filter(Boolean)
    .join(', ');

const hostRow = (host: HostState): Content[] => [
  [
    link(address('/policy', { host: host.host }), host.host),
    host.paused && [' ', badge('paused')],
    host.paused_until && note(['asked for a pause, which ends ', when(host.paused_until)]),
    host.shared_with && note(`shares the limits of ${host.shared_with}`),
  ],
  count(host.backlog),
  count(host.in_flight),
  [
    badge(host.breaker),
    host.breaker_error && note([host.breaker_error, host.probe_at && ['; next probe ', when(host.probe_at)]]),
  ],
  limits(host.max_concurrency, host.max_rate),
  limits(host.learnt_concurrency, host.learnt_rate),
  action(host.paused ? '/resume' : '/pause', host.paused ? 'Resume' : 'Pause', { host: host.host }),
];

export const hostsPage: View = async ({ client, recent }) => {
  const list = counted(await recent.get(['hosts'], () => client.hosts(MOST_HOSTS)), (hosts) =>
    hosts.length === 0
      ? empty('No host is busy', 'A host appears here while it has URLs pending, is paused, or has taught a limit.')
      : [
          table(['Host', '#Backlog', '#In flight', '*Breaker', 'Configured', 'Learnt', '#'], hosts.map(hostRow)),
          hosts.length >= MOST_HOSTS &&
            note(`The ${MOST_HOSTS} busiest are shown. Any other can be paused by its name.`),
        ],
  );
  const body = html`<div class="heading"><h1>Hosts</h1><form class="tools" method="post" action="/pause">
    <input name="host" required aria-label="Host to pause" placeholder="example.com"><button>Pause host</button></form></div>${list}`;
  return { title: 'Hosts', under: 'Hosts', body };
};

function routeSection({ name, paused, known, requests, bytes, cost, exits }: RouteState): Content {
  const rows = exits
    .slice(0, MOST_EXITS)
    .map((exit) => [exit.id, badge(exit.health), exit.answeredAt ? when(exit.answeredAt) : 'never', exit.error]);
  const healthy = exits.filter((exit) => exit.health === 'healthy').length;
  const refused = exits.some((exit) => exit.health === 'refused');
  return section(
    name,
    [
      tiles(
        ['Requests', count(requests)],
        ['Traffic', size(bytes)],
        ['Cost', price(cost)],
        ['Healthy exits', exits.length > 0 ? `${healthy} of ${exits.length}` : '–'],
      ),
      rows.length > 0 && table(['Exit', 'Health', 'Last answered', '*Last fault'], rows),
      exits.length > MOST_EXITS &&
        note(`And ${plural(exits.length - MOST_EXITS, 'more exit')}; faulty ones come first.`),
    ],
    [
      paused && badge('paused'),
      (paused || refused) && action('/resume', paused ? 'Resume' : 'Try refused exits again', { route: name }),
      !paused && known && action('/pause', 'Pause', { route: name }),
    ],
  );
}

export const routesPage: View = async ({ insight }) => {
  const routes = await insight.routes();
  const list =
    routes.length === 0
      ? empty(
          'No route has been used',
          html`Requests go direct, unless <code>PROXY_URL</code> is set or a policy has <code>routes</code>.`,
        )
      : routes.map(routeSection);
  return {
    title: 'Routes',
    under: 'Routes',
    body: html`<h1>Routes</h1>${note('Spend is over all runs that are kept.')}${list}`,
  };
};

export const workersPage: View = async ({ client, insight, recent }) => {
  const [workers, ready] = await Promise.all([
    client.context.store.fleet.workers(),
    recent.get(['ready'], () => insight.readyUrls()),
  ]);
  const rows = workers.map(({ name, queue, busy, slots, started_at, seen_at }) => [
    name,
    queue === FLEET_QUEUE ? 'every enqueued run' : 'its own fetch',
    html`<meter max="${slots}" value="${busy}" aria-label="Slots in use"></meter> ${count(busy)} of ${count(slots)}`,
    when(started_at),
    when(seen_at),
  ]);
  const body = [
    html`<h1>Workers</h1>`,
    tiles(
      ['Alive', count(workers.length)],
      ['URLs in hand', count(workers.reduce((sum, worker) => sum + worker.busy, 0))],
      ['Slots', count(workers.reduce((sum, worker) => sum + worker.slots, 0))],
      ["Allowed now by hosts' limits", ready ? count(ready.value) : '…'],
    ),
    rows.length === 0
      ? empty('No worker is alive', html`Enqueued runs wait, with nothing lost, until you start ${command('worker')}`)
      : table(['Worker', 'Works on', 'Busy', 'Started', 'Last heard'], rows),
  ];
  return { title: 'Workers', under: 'Workers', body };
};
