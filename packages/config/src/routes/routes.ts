import type { Environment, Policy, RouteDefinition, RunOptions, Settings } from '@steadfetch/core';
import { STANDARD_PROXIES, spellingOf } from './standard-proxies.ts';

/** Each stands for a route that bears its name. The first two are gateways. */
const ROUTE_VARIABLES = ['PROXY_URL', 'STICKY_PROXY_URL', ...STANDARD_PROXIES];

/** The routes that no policy defines. */
export const BUILT_IN_ROUTES = ['direct', ...ROUTE_VARIABLES];

const variableOf = (route: string, env: Environment): string =>
  STANDARD_PROXIES.includes(route) ? spellingOf(route, env) : route;

const routeIn = (name: string, env: Environment): RouteDefinition => ({
  proxies: [`\${${variableOf(name, env)}}`],
  ...(!STANDARD_PROXIES.includes(name) && { gateway: true }),
});

export const variableRoute = (name: string, env: Environment): RouteDefinition | undefined =>
  ROUTE_VARIABLES.includes(name) ? routeIn(name, env) : undefined;

/** A policy's routes, and those of the variables that are set. */
export const knownRoutes = (policy: Policy, env: Environment): [string, RouteDefinition][] => [
  ...Object.entries(policy.routes ?? {}),
  ...ROUTE_VARIABLES.filter((name) => env[variableOf(name, env)]).map((name): [string, RouteDefinition] => [
    name,
    routeIn(name, env),
  ]),
];

/** A run's options in a process with these variables. A gateway is added, and never taken away. */
export const withGateways = (options: RunOptions, env: Environment): RunOptions => ({
  ...options,
  ...(env.PROXY_URL && { proxy: true }),
  ...(env.STICKY_PROXY_URL && { stickyProxy: true }),
});

/**
 * The name of a URL's route: the record's, else the policy's, else a gateway's, else `direct`. Where nothing names
 * `direct`, each request may yet take `HTTPS_PROXY` or `HTTP_PROXY`, which depend on its own URL.
 */
export function routeNameOf(
  own: string | undefined,
  settings: Settings,
  inSession: boolean,
  options: RunOptions,
): string {
  const fallback = inSession && options.stickyProxy ? 'STICKY_PROXY_URL' : options.proxy ? 'PROXY_URL' : 'direct';
  return own ?? settings.route ?? fallback;
}

/** Whether a request over the route has a cost: the policy gives a price, or the API states one. */
export const isPriced = ({ cost_per_gb, cost_per_request, api }: RouteDefinition): boolean =>
  Boolean(cost_per_gb || cost_per_request || api?.cost_header) ||
  api?.provider === 'scraperapi' ||
  api?.provider === 'scrapingbee';
