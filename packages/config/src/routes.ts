import type { Environment, Policy, RouteDefinition, RunOptions, Settings } from '@steadfetch/core';

/** Each stands for a gateway, and the route bears its name. */
const ROUTE_VARIABLES = ['PROXY_URL', 'STICKY_PROXY_URL'];

/** The routes that no policy defines. */
export const BUILT_IN_ROUTES = ['direct', ...ROUTE_VARIABLES];

const gatewayIn = (variable: string): RouteDefinition => ({ proxies: [`\${${variable}}`], gateway: true });

export const variableRoute = (name: string): RouteDefinition | undefined =>
  ROUTE_VARIABLES.includes(name) ? gatewayIn(name) : undefined;

/** A policy's routes, and those of the variables that are set. */
export const knownRoutes = (policy: Policy, env: Environment): [string, RouteDefinition][] => [
  ...Object.entries(policy.routes ?? {}),
  ...ROUTE_VARIABLES.filter((name) => env[name]).map((name): [string, RouteDefinition] => [name, gatewayIn(name)]),
];

/** The name of a request's route: the record's, else the policy's, else a variable's that was set, else `direct`. */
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

/** Other tools read these variables, so whoever set one may believe that the run uses it. `settings` are the defaults. */
export function ignoredProxyWarnings(env: Environment, settings: Settings, options: RunOptions): string[] {
  const name = ['HTTPS_PROXY', 'https_proxy', 'HTTP_PROXY', 'http_proxy'].find((variable) => env[variable]);
  if (!name || routeNameOf(undefined, settings, false, options) !== 'direct') return [];
  return [`${name} is not used, so hosts with no route are fetched direct; to use that proxy, set PROXY_URL to it`];
}
