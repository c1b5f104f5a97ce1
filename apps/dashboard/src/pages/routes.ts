import type { RouteState } from '@steadfetch/admin';
import { count, plural, price, size } from '../view/format.ts';
import { type Content, html } from '../view/html.ts';
import {
  action,
  badge,
  callout,
  empty,
  keyed,
  link,
  note,
  runPath,
  section,
  table,
  tiles,
  when,
} from '../view/parts.ts';
import type { View } from './request.ts';

const MOST_EXITS = 50;
const MOST_RUNS = 3;

/** Says whose route it is, and that a pause goes by the name. */
function ownerNote(route: RouteState, all: RouteState[]): Content {
  const { name, runs } = route;
  const links = runs.slice(0, MOST_RUNS).map((run, i) => [i > 0 && ', ', link(runPath(run), run)]);
  const hasNamesake = all.some((other) => other !== route && other.name === name);
  return (
    (runs.length > 0 || hasNamesake) &&
    note([
      runs.length > 0 ? ['Defined by ', links, runs.length > MOST_RUNS && ' and others', '.'] : 'The fleet’s route.',
      hasNamesake && ` A pause holds for every route named ${name}.`,
    ])
  );
}

function routeSection(route: RouteState, all: RouteState[]): Content {
  const { name, paused, known, requests, bytes, cost, exits, blocks, unsetVariables } = route;
  const rows = exits
    .slice(0, MOST_EXITS)
    .map((exit) => [exit.id, badge(exit.health), exit.answeredAt ? when(exit.answeredAt) : 'never', exit.error]);
  const healthy = exits.filter((exit) => exit.health === 'healthy').length;
  const faulty = blocks.length > 0 || exits.some((exit) => exit.health === 'refused');
  const unset = unsetVariables.map((variable) => `\${${variable}}`).join(' and ');
  return section(
    name,
    [
      ownerNote(route, all),
      blocks.map(({ run, reason }) => callout('bad', html`It blocks the run ${link(runPath(run), run)}: ${reason}`)),
      // A healthy exit shows that the workers have the variables, whatever this process has.
      unset &&
        healthy + blocks.length === 0 &&
        callout('warn', `It needs ${unset}, which is not set here. Every worker must have it.`),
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
      (paused || faulty) && action('/resume', paused ? 'Resume' : 'Try it again', { route: name }),
      !paused && known && action('/pause', 'Pause', { route: name }),
    ],
  );
}

export const routesPage: View = async ({ inspector }) => {
  const routes = await inspector.routes();
  const list =
    routes.length === 0
      ? empty(
          'No route has been used',
          html`Requests go direct, unless <code>PROXY_URL</code> is set or a policy has <code>routes</code>.`,
        )
      : routes.map((route) => keyed(`${route.name} ${route.digest}`, routeSection(route, routes)));
  return {
    title: 'Routes',
    body: html`<h1>Routes</h1>${note('Spend is over all runs that are kept.')}${list}`,
  };
};
