import { withoutWww } from '@steadfetch/config';
import { hostOf, type Settings, type UrlJob } from '@steadfetch/core';
import type { Descent, History } from '@steadfetch/policy';
import type { Spend } from '@steadfetch/store';
import type { Exit, Route } from '@steadfetch/transport';
import type { Run } from '../process/controls.ts';
import type { BodyShare } from '../process/memory.ts';
import type { Runtime } from '../process/runtime.ts';
import type { Session } from './session.ts';

/** On whose behalf requests are made. All the requests of one job share this. */
export interface Caller extends Descent, Pick<UrlJob, 'host' | 'since' | 'otherRuns' | 'probe'> {
  runtime: Runtime;
  run: Run;
  routeName: string;
  /** The record names the route, or its session keeps to a proxy, so that route is taken to every host. */
  pinned: boolean;
  /** The requests are for no URL of the ledger, so they are also made while the run is finished, blocked or paused. */
  hasNoJob?: true;
  spend: Spend;
  memory: BodyShare;
}

/** What a URL descends from, where a sitemap on the origin `listedBy` has listed it or the page that led to it. */
export function descentFromSitemap(host: string, listedBy: string): Descent {
  const inputHost = withoutWww(host) === withoutWww(hostOf(listedBy)) ? host : null;
  return { inputHost, inputIsHttps: listedBy.startsWith('https:') };
}

/** The caller of a sitemap's or a webhook's requests. `pinned` keeps the route for every host. */
export const callerWithoutJob = (
  runtime: Runtime,
  run: Run,
  { host, protocol }: URL,
  route: { name: string; pinned: boolean },
): Caller => ({
  runtime,
  run,
  host,
  inputHost: host,
  inputIsHttps: protocol === 'https:',
  since: runtime.controls.now(),
  routeName: route.name,
  pinned: route.pinned,
  probe: true,
  hasNoJob: true,
  spend: { bytes: 0, cost: 0 },
  memory: runtime.memory.share(),
});

/** What a series of requests has in common, such as an attempt with its redirects. The series keeps to one exit. */
export class RequestContext {
  /** The exit of the last request. */
  exit?: Exit;
  /** One of the requests has been answered. */
  answered = false;
  bytesReceived = 0;
  durationMs = 0;
  #route?: Route;
  #origins?: Set<string>;

  /** `settings` and `history` say how a fault is retried, whichever host a redirect has led to. */
  constructor(
    readonly caller: Caller,
    readonly settings: Settings,
    readonly history: History = {},
    readonly session: Session | null = null,
  ) {}

  /** The route of one request. Going direct is not passed on by a redirect, since it was chosen for one host. */
  routeOf(url: URL): Route {
    const { runtime, run, routeName, pinned } = this.caller;
    const hasNone = !pinned && routeName === 'direct' && run.rules.for(url.host).settings.route === null;
    return hasNone ? runtime.exits.defaultRoute(run, url) : this.routeTo(url.host);
  }

  /** A host for which the policy names a route is asked over that one, also by a redirect. Any other keeps the caller's. */
  routeTo(host: string): Route {
    const { runtime, run, routeName, pinned } = this.caller;
    const named = pinned ? null : run.rules.for(host).settings.route;
    if (named !== null && named !== routeName) return runtime.exits.route(run, named);
    this.#route ??= runtime.exits.route(run, routeName);
    return this.#route;
  }

  /** Where the history asks for a new connection, that holds for the first request to each origin. */
  needsNewConnection(origin: string): boolean {
    if (!this.history.fresh || this.#origins?.has(origin)) return false;
    this.#origins = (this.#origins ?? new Set<string>()).add(origin);
    return true;
  }
}

/** How long a host has had this run's URLs to take. A run does not give up on a host sooner than its own time allows. */
export const waitingMs = (caller: Caller, host: string): number =>
  host === caller.host ? Math.max(0, caller.runtime.controls.now() - caller.since) : 0;
