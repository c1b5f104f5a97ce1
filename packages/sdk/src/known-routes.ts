import type { Environment, Policy, RouteDefinition } from '@steadfetch/policy';

/** A policy's routes, and those that `PROXY_URL` and `STICKY_PROXY_URL` stand for where they are set. */
export async function knownRoutes(policy: Policy, env: Environment): Promise<[string, RouteDefinition][]> {
  const routes = Object.entries(policy.routes ?? {});
  for (const name of ['PROXY_URL', 'STICKY_PROXY_URL'].filter((each) => env[each])) {
    const definition = (await import('@steadfetch/worker')).variableRoute(name);
    if (definition) routes.push([name, definition]);
  }
  return routes;
}
