import { BUILT_IN_ROUTES, variableRoute } from '@steadfetch/config';
import { VARIABLE } from '@steadfetch/core';
import type { GateControls } from '@steadfetch/gate';
import { routeBlocks, routeSpend } from '@steadfetch/store';
import type { Context } from '../context.ts';

export interface ExitState {
  id: string;
  route: string;
  health: 'healthy' | 'untried' | 'failing' | 'resting' | 'limited' | 'refused';
  error: string | null;
  /** In milliseconds since 1970. */
  answeredAt: number | null;
}

export interface RouteState {
  name: string;
  paused: boolean;
  /** A policy in force names it, or it needs none. */
  known: boolean;
  requests: number;
  bytes: number;
  cost: number;
  /** Those used in the last day, the faulty ones first. */
  exits: ExitState[];
  /** The variables that it names and that this process lacks. A worker may still have them. */
  unsetVariables: string[];
  /** The runs that it blocks, and why. */
  blocks: { run: string; reason: string }[];
}

/**
 * The exits that were used in the last day, the faulty ones first. The gate keeps an exit under its address and
 * credentials, so a corrected password leaves an older record of the same name, which is left out.
 */
export async function currentExits(gate: GateControls): Promise<ExitState[]> {
  const records = (await gate.exits()).sort((a, b) => a.seenAt - b.seenAt);
  const exits = [...new Map(records.map((exit) => [exit.id, exit])).values()].map((exit): ExitState => {
    const resting = (exit.restUntil ?? 0) > Date.now() && (exit.limited ? 'limited' : 'resting');
    const record = exit.failures > 0 ? 'failing' : exit.answeredAt ? 'healthy' : 'untried';
    const health = exit.stopped ? 'refused' : resting || record;
    return {
      id: exit.id,
      route: exit.id.replace(/#\d+$/, ''),
      health,
      error: exit.error ?? null,
      answeredAt: exit.answeredAt ?? null,
    };
  });
  return exits.sort(
    (a, b) => Number(a.health === 'healthy') - Number(b.health === 'healthy') || a.id.localeCompare(b.id),
  );
}

export async function routeStates({ store, gate, env }: Context): Promise<RouteState[]> {
  const [{ policy, holds, runs }, spend, blocks, exits] = await Promise.all([
    store.fleet.controls(-1),
    routeSpend(store.db),
    routeBlocks(store.db),
    currentExits(gate),
  ]);
  const held = holds.filter((hold) => hold.kind === 'route').map((hold) => hold.name);
  const defined = [policy, ...runs.map((run) => run.policy)].flatMap((one) => Object.entries(one.routes ?? {}));
  const names = new Set([
    ...[...spend, ...blocks, ...exits].map((row) => row.route),
    ...defined.map(([name]) => name),
    ...held,
  ]);
  return [...names].map((name) => {
    const { requests = 0, bytes = 0, cost = 0 } = spend.find((row) => row.route === name) ?? {};
    const definitions = defined.filter(([other]) => other === name).map(([, definition]) => definition);
    const variables = [...JSON.stringify([definitions, variableRoute(name, env)]).matchAll(VARIABLE)].map(
      ([, variable = '']) => variable,
    );
    // A proxy that was taken off the end of the list is no exit any more. The length of a file is not known here.
    const lengths = definitions.map(({ proxies, proxies_file }) => (proxies_file ? Infinity : (proxies?.length ?? 1)));
    const isListed = ({ id }: ExitState): boolean =>
      lengths.length === 0 || Number(id.slice(name.length + 1)) <= Math.max(...lengths);
    return {
      name,
      paused: held.includes(name),
      known: definitions.length > 0 || BUILT_IN_ROUTES.includes(name),
      requests,
      bytes,
      cost,
      exits: exits.filter((exit) => exit.route === name && isListed(exit)),
      unsetVariables: [...new Set(variables)].filter((variable) => !env[variable]),
      blocks: blocks.filter(({ route }) => route === name),
    };
  });
}
