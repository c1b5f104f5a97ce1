import { BUILT_IN_ROUTES } from '@steadfetch/config';
import { routeSpend } from '@steadfetch/store';
import type { Context } from '../context.ts';

export interface ExitState {
  id: string;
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
}

export async function routeStates({ store, gate }: Context): Promise<RouteState[]> {
  const [{ policy, holds, runs }, spend, used] = await Promise.all([
    store.fleet.controls(-1),
    routeSpend(store.db),
    gate.exits(),
  ]);
  const exits = used.map((exit): ExitState => {
    const resting = (exit.restUntil ?? 0) > Date.now() && (exit.limited ? 'limited' : 'resting');
    const record = exit.failures > 0 ? 'failing' : exit.answeredAt ? 'healthy' : 'untried';
    const health = exit.stopped ? 'refused' : resting || record;
    return { id: exit.id, health, error: exit.error ?? null, answeredAt: exit.answeredAt ?? null };
  });
  exits.sort((a, b) => Number(a.health === 'healthy') - Number(b.health === 'healthy') || a.id.localeCompare(b.id));
  const routeOf = (exit: ExitState): string => exit.id.replace(/#\d+$/, '');
  const held = holds.filter((hold) => hold.kind === 'route').map((hold) => hold.name);
  const defined = [policy, ...runs.map((run) => run.policy)].flatMap((one) => Object.keys(one.routes ?? {}));
  const names = new Set([...spend.map((row) => row.route), ...defined, ...held, ...exits.map(routeOf)]);
  return [...names].map((name) => {
    const { requests = 0, bytes = 0, cost = 0 } = spend.find((row) => row.route === name) ?? {};
    const known = defined.includes(name) || BUILT_IN_ROUTES.includes(name);
    const own = exits.filter((exit) => routeOf(exit) === name);
    return { name, paused: held.includes(name), known, requests, bytes, cost, exits: own };
  });
}
