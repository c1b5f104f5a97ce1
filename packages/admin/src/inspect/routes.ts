import { BUILT_IN_ROUTES, variableRoute } from '@steadfetch/config';
import { type RouteDefinition, routeDigest, VARIABLE } from '@steadfetch/core';
import type { GateControls } from '@steadfetch/gate';
import { routeBlocks, routeSpend } from '@steadfetch/store';
import type { Context } from '../context.ts';

export interface ExitState {
  id: string;
  /** The same for a proxy that several routes list. */
  key: string;
  route: string;
  routeDigest: string;
  health: 'healthy' | 'untried' | 'failing' | 'resting' | 'limited' | 'refused';
  error: string | null;
  /** In milliseconds since 1970. */
  answeredAt: number | null;
}

/** Policies may give one name to different proxies, and each of those is a route of its own. */
export interface RouteState {
  name: string;
  /** It is null where no policy defines the route. */
  digest: string | null;
  /** Some of the runs whose own policy defines it. */
  runs: string[];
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
  const exits = [...new Map(records.map((exit) => [`${exit.id} ${exit.routeDigest}`, exit])).values()].map(
    (exit): ExitState => {
      const resting = (exit.restUntil ?? 0) > Date.now() && (exit.limited ? 'limited' : 'resting');
      const record = exit.failures > 0 ? 'failing' : exit.answeredAt ? 'healthy' : 'untried';
      const health = exit.stopped ? 'refused' : resting || record;
      return {
        id: exit.id,
        key: exit.key,
        routeDigest: exit.routeDigest,
        route: exit.id.replace(/#\d+$/, ''),
        health,
        error: exit.error ?? null,
        answeredAt: exit.answeredAt ?? null,
      };
    },
  );
  return exits.sort(
    (a, b) => Number(a.health === 'healthy') - Number(b.health === 'healthy') || a.id.localeCompare(b.id),
  );
}

/** The exits of the route that has this name and definition. A route that no policy defines goes by its name alone. */
export function exitsOf(all: ExitState[], name: string, definition?: RouteDefinition): ExitState[] {
  const digest = definition && routeDigest(definition);
  return all.filter((exit) => exit.route === name && (!digest || exit.routeDigest === digest));
}

const variablesIn = (definition: RouteDefinition | undefined): string[] => [
  ...new Set([...JSON.stringify(definition ?? {}).matchAll(VARIABLE)].map(([, variable = '']) => variable)),
];

export async function routeStates({ store, gate, env }: Context): Promise<RouteState[]> {
  const [{ policy, holds, runs }, spend, blocks, exits] = await Promise.all([
    store.fleet.controls(-1),
    routeSpend(store.db),
    routeBlocks(store.db),
    currentExits(gate),
  ]);
  const held = holds.filter((hold) => hold.kind === 'route').map((hold) => hold.name);
  const inForce = new Set([policy, ...runs.map((run) => run.policy)].flatMap((one) => Object.keys(one.routes ?? {})));
  const states = new Map<string, RouteState>();

  /** The route that a name means to some runs: their `own`, or else the fleet's. */
  const stateOf = (name: string, own?: RouteDefinition | null, runNames: string[] = []): RouteState => {
    const definition = own ?? policy.routes?.[name];
    const digest = definition ? routeDigest(definition) : null;
    const state = states.get(`${name} ${digest}`) ?? {
      name,
      digest,
      runs: [],
      paused: held.includes(name),
      known: inForce.has(name) || BUILT_IN_ROUTES.includes(name),
      requests: 0,
      bytes: 0,
      cost: 0,
      exits: exitsOf(exits, name, definition),
      unsetVariables: variablesIn(definition ?? variableRoute(name, env)).filter((variable) => !env[variable]),
      blocks: [],
    };
    states.set(`${name} ${digest}`, state);
    if (own) state.runs = [...new Set([...state.runs, ...runNames])];
    return state;
  };

  for (const { route, definition, runs: runNames, requests, bytes, cost } of spend) {
    const state = stateOf(route, definition, runNames);
    state.requests += requests;
    state.bytes += bytes;
    state.cost += cost;
  }
  for (const name of Object.keys(policy.routes ?? {})) stateOf(name);
  for (const run of runs)
    for (const [name, own] of Object.entries(run.policy.routes ?? {})) stateOf(name, own, [run.name]);
  for (const block of blocks)
    stateOf(block.route, runs.find(({ name }) => name === block.run)?.policy.routes?.[block.route]).blocks.push(block);
  const listed = new Set([...states.values()].map(({ name }) => name));
  for (const name of [...held, ...exits.map((exit) => exit.route)]) if (!listed.has(name)) stateOf(name);
  return [...states.values()];
}
