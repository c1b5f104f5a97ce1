import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { Readable } from 'node:stream';
import { knownRoutes } from '@steadfetch/config';
import {
  type Environment,
  expand,
  type Policy,
  type RouteDefinition,
  UnusableError,
  UsageError,
} from '@steadfetch/core';
import { dataDirOf, openServices } from '@steadfetch/services';
import { Store } from '@steadfetch/store';
import type { Exit, Route, Transport } from '@steadfetch/transport';
import { type ExitCheck, probeExit } from './exit-probe.ts';

export interface ProxyCheckOptions {
  env: Environment;
  /** The default is the fleet's. */
  policy?: Policy;
  /** A URL that answers with the caller's address. */
  echo?: string;
  /** The most exits tried of one route. */
  maxExits?: number;
}

export interface RouteCheck {
  route: string;
  ok: boolean;
  /** What is wrong with the route as a whole. */
  error: string | null;
  warnings: string[];
  /** How many exits it has; `exits` may be a sample. */
  size: number;
  exits: ExitCheck[];
  /** Whether new connections, and those of one session, changed address. Null where that was not tried. */
  rotates: boolean | null;
  session_holds: boolean | null;
}

const AT_ONCE = 20;
/** A gateway with only two exits gives the same one eight times running in under 1% of checks. */
const ROTATION_REQUESTS = 8;
const SESSION_REQUESTS = 4;

function echoUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new UsageError("--echo must be an http or https URL that answers with the caller's address");
}

async function fleetPolicy(env: Environment): Promise<Policy> {
  if (!env.REDIS_URL && !env.DATABASE_URL && !existsSync(dataDirOf(env))) return {};
  const services = await openServices(env);
  try {
    const store = await Store.open(services.databaseUrl);
    return (await store.fleet.controls().finally(() => store.close())).policy;
  } finally {
    await services.release();
  }
}

/** Evenly spread, since a long list is often several providers' lists joined. */
const sampleOf = (exits: Exit[], most: number): Exit[] =>
  exits.length <= most
    ? exits
    : Array.from({ length: most }, (_, i) => exits[Math.floor((i * exits.length) / most)] as Exit);

/** Fills in what only repeated requests over one working exit can show. */
async function checkBehaviour(
  check: RouteCheck,
  { gateway, sticky }: { gateway: boolean; sticky: boolean },
  probe: (sessionId?: string) => Promise<ExitCheck>,
): Promise<void> {
  const changes = async (requests: number, sessionId?: string): Promise<boolean | null> => {
    const seen = new Set<string | null>();
    for (let i = 0; i < requests && seen.size < 2; i++) {
      const { exit, address, error } = await probe(sessionId);
      if (error) {
        check.error ??= `${exit} worked, and then failed: ${error}`;
        return null;
      }
      seen.add(address);
    }
    return seen.size > 1;
  };
  if (gateway) check.rotates = await changes(ROTATION_REQUESTS);
  const moved = await changes(SESSION_REQUESTS, randomBytes(6).toString('hex'));
  check.session_holds = moved === null ? null : !moved;

  if (check.rotates === false && !sticky) {
    check.warnings.push(`${ROTATION_REQUESTS} connections had one address, so a retry will not get another`);
  }
  if (moved && sticky) {
    check.error ??= "a session changed its address; put {session} where the provider's URL takes a session's id";
  } else if (moved && !gateway) check.warnings.push('one proxy gave several addresses; set gateway: true');
}

async function checkRoute(
  transport: Transport,
  route: Route,
  sticky: boolean,
  echo: URL | undefined,
  maxExits: number,
): Promise<RouteCheck> {
  const sample = sampleOf(route.exits, maxExits);
  const exits: ExitCheck[] = await Readable.from(sample)
    .map((exit: Exit) => probeExit(transport, route, exit, echo), { concurrency: AT_ONCE })
    .toArray();
  const check = { ...untried(route.name, null), size: route.exits.length, exits };
  const working = sample.find((_, i) => exits[i]?.address);
  // An API is paid by the request, and chooses its exits itself.
  if (working && route.type === 'proxy') {
    await checkBehaviour(check, { gateway: route.gateway, sticky }, (id) =>
      probeExit(transport, route, working, echo, id),
    );
  }
  return { ...check, ok: check.error === null && exits.every((exit) => exit.ok) };
}

const untried = (route: string, error: string | null): RouteCheck => ({
  route,
  ok: false,
  error,
  warnings: [],
  size: 0,
  exits: [],
  rotates: null,
  session_holds: null,
});

function isForSessions(name: string, { proxies = [] }: RouteDefinition, policy: Policy, env: Environment): boolean {
  if (name === 'STICKY_PROXY_URL' || proxies.some((proxy) => expand(proxy, env).includes('{session'))) return true;
  const targets = [{}, ...Object.values(policy.targets ?? {})].map((target) => ({ ...policy.defaults, ...target }));
  return targets.some(({ route, mode }) => route === name && mode === 'sticky');
}

/** Tries each route from this process. It changes nothing, not even the fleet's record of the exits' health. */
export async function checkProxies(options: ProxyCheckOptions): Promise<{ ok: boolean; routes: RouteCheck[] }> {
  const { env, maxExits = 100 } = options;
  const echo = options.echo === undefined ? undefined : echoUrl(options.echo);
  const policy = options.policy ?? (await fleetPolicy(env));
  const { openRoute, Transport } = await import('@steadfetch/transport');
  const transport = new Transport();
  const routes: RouteCheck[] = [];
  try {
    for (const [name, definition] of knownRoutes(policy, env)) {
      try {
        const route = openRoute(name, definition, env);
        routes.push(await checkRoute(transport, route, isForSessions(name, definition, policy, env), echo, maxExits));
      } catch (error) {
        if (!(error instanceof UnusableError)) throw error;
        routes.push(untried(name, error.message));
      }
    }
  } finally {
    await transport.close();
  }
  return { ok: routes.every((route) => route.ok), routes };
}
