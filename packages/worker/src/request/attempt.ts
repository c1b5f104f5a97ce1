import { withoutWww } from '@steadfetch/config';
import { type EarlierPage, hostOf, type Settings, type UrlJob } from '@steadfetch/core';
import type { Descent, History, Hop, NotSent } from '@steadfetch/policy';
import type { Claim, Spend } from '@steadfetch/store';
import type { Download, Exit, Route } from '@steadfetch/transport';
import type { LoadedRun } from '../process/controls.ts';
import type { BodyShare } from '../process/memory.ts';
import type { Runtime } from '../process/runtime.ts';
import { Cookies } from './cookies.ts';
import type { OutgoingRequest, Purpose, SendOutcome } from './round-trip.ts';
import type { Session } from './session.ts';

/** Says whether robots.txt allows a URL. If it does, gives the host's Crawl-delay in seconds, or null. */
export type RobotsCheck = (attempt: Attempt, url: URL, userAgent: string) => Promise<NotSent | number | null>;

export type Sender = (attempt: Attempt, request: OutgoingRequest) => Promise<SendOutcome>;

/** The fields that an attempt passes on to its children. */
export type Scope = Pick<
  Attempt,
  | 'runtime'
  | 'run'
  | 'host'
  | 'since'
  | 'otherRuns'
  | 'probe'
  | keyof Descent
  | 'routeName'
  | 'pinned'
  | 'hasNoJob'
  | 'spend'
  | 'memory'
>;

type AttemptOptions = Partial<Omit<Attempt, keyof Scope | 'settings' | 'url' | 'start'>>;

/** The state of one attempt at a URL: its request, the redirects that follow, and what they used. It keeps to one exit. */
export class Attempt {
  // On whose behalf the requests are made. Children share these.
  readonly runtime: Runtime;
  readonly run: LoadedRun;
  readonly host: string;
  readonly since: number;
  readonly otherRuns?: UrlJob['otherRuns'];
  readonly probe?: UrlJob['probe'];
  readonly inputHost: Descent['inputHost'];
  readonly inputIsHttps: boolean;
  readonly routeName: string;
  /** The record names the route, or its session keeps to a proxy, so that route is taken to every host. */
  readonly pinned: boolean;
  /** The requests are for no URL of the ledger, so they are also made while the run is finished, blocked or paused. */
  readonly hasNoJob?: true;
  readonly spend: Spend;
  readonly memory: BodyShare;

  // What was known of the URL beforehand.
  readonly history: History = {};
  readonly session: Session | null = null;
  /** The number of this attempt, from 1. */
  readonly number: number = 1;
  /** Left out where neither a crawl nor a hook needs it. */
  readonly claim?: Pick<Claim, 'idem_key' | 'meta' | 'found_on' | 'depth' | 'request' | 'session' | 'seed'> &
    Partial<Claim>;
  /** The same request's page in the run named in `--since`. */
  readonly earlier: EarlierPage | null = null;

  // What is asked for, and how.
  /** The first request's URL, headers and body. */
  start: URL;
  headers?: Record<string, string>;
  body?: string | Buffer;
  purpose: Purpose = 'resource';
  read: OutgoingRequest['read'] = 'whole';
  /** These two stand in for the policy's `max_body_bytes` and `max_redirects`. */
  maxBodyBytes?: number;
  maxRedirects?: number;
  /** The attempt cannot be taken up later from the ledger, so even a long wait is spent in the worker. */
  waitsInPlace?: boolean;
  /** For a sign-in, the origin that needs it. The policy's headers go where a redirect from there would take them. */
  onBehalfOf?: URL;
  /** The validators of an earlier run's page, for the URL that it came from. */
  validators?: { url: string; headers: Record<string, string> };
  /** Left out for robots.txt itself, and for a sign-in. */
  checkRobots?: RobotsCheck;
  /** Sends each request in place of `send`, so as to add the credentials of `auth`. */
  send?: Sender;
  /** Called with the target of each redirect, before that is asked for. It may end the attempt. */
  beforeRedirect?: (url: URL) => Promise<NotSent | null>;
  /** Called just before a request that is unsafe to repeat. */
  beforeUnsafe?: OutgoingRequest['beforeSend'];

  // How far it has got.
  /** These two change with each redirect, so that a later job can take the attempt up where it had to wait. */
  hop: Hop;
  readonly cookies: Cookies;
  /** A page's body so far, where it may take more than one request. */
  download?: Download;
  /** The exit of the last request. */
  exit?: Exit;
  /** The page is loaded in a browser. Under `render: auto` that is so only once it has failed `expect` without one. */
  inBrowser: boolean;
  /** One of the requests has been answered. */
  answered = false;
  /** An unsafe request may have been acted on, and has not been answered with a redirect. */
  sending?: boolean;
  /** When a request was sent whose credentials the site refused. If it refuses later ones too, that is final. */
  refusedAt?: number;
  /** The site sent its login form in the page's place, and signing in again has not helped or cannot. */
  showsLoginForm = false;
  /** What a sign-in gave for it, to be kept out of evidence. */
  secrets?: string[];
  bytesReceived = 0;
  durationMs = 0;
  #route?: Route;
  #origins?: Set<string>;

  /** `settings` and the history say how a fault is retried, whichever host a redirect has led to. */
  constructor(
    scope: Scope,
    readonly settings: Settings,
    readonly url: string,
    options: AttemptOptions,
  ) {
    this.runtime = scope.runtime;
    this.run = scope.run;
    this.host = scope.host;
    this.since = scope.since;
    this.otherRuns = scope.otherRuns;
    this.probe = scope.probe;
    this.inputHost = scope.inputHost;
    this.inputIsHttps = scope.inputIsHttps;
    this.routeName = scope.routeName;
    this.pinned = scope.pinned;
    this.hasNoJob = scope.hasNoJob;
    this.spend = scope.spend;
    this.memory = scope.memory;
    this.start = new URL(url);
    this.inBrowser = settings.render === true;
    this.hop = options.hop ?? { url, method: 'GET', count: 0 };
    this.cookies = options.cookies ?? new Cookies();
    Object.assign(this, options);
  }

  /** An attempt at a URL that this one needs, such as robots.txt. It shares the route, the spend and the memory. */
  child(settings: Settings, url: string, options: AttemptOptions): Attempt {
    return new Attempt(this, settings, url, options);
  }

  /** Goes on with a new first request, over the same exit and with the same cookies, as a sign-in does to submit its form. */
  restartAt(url: URL, method: string, headers?: Record<string, string>, body?: string | Buffer): void {
    this.start = url;
    this.hop = { url: url.href, method, count: 0 };
    this.headers = headers;
    this.body = body;
  }

  /** The route of one request. Going direct is not passed on by a redirect, since it was chosen for one host. */
  routeOf(url: URL): Route {
    const { runtime, run, routeName, pinned } = this;
    const hasNone = !pinned && routeName === 'direct' && run.rules.for(url.host).settings.route === null;
    return hasNone ? runtime.exits.defaultRoute(run, url) : this.routeTo(url.host);
  }

  /** A host for which the policy names a route is asked over that one, also by a redirect. Any other keeps the attempt's. */
  routeTo(host: string): Route {
    const { runtime, run, routeName, pinned } = this;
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

/** What a URL descends from, where a sitemap on the origin `listedBy` has listed it or the page that led to it. */
export function descentFromSitemap(host: string, listedBy: string): Descent {
  const inputHost = withoutWww(host) === withoutWww(hostOf(listedBy)) ? host : null;
  return { inputHost, inputIsHttps: listedBy.startsWith('https:') };
}

/** The attempt at a sitemap or a webhook. */
export function attemptWithoutJob(
  runtime: Runtime,
  run: LoadedRun,
  url: string,
  own: Pick<Scope, 'routeName' | 'pinned'> & Partial<Descent>,
  history: History = {},
): Attempt {
  const { host, protocol } = new URL(url);
  const scope: Scope = {
    runtime,
    run,
    host,
    inputHost: host,
    inputIsHttps: protocol === 'https:',
    since: runtime.controls.now(),
    probe: true,
    hasNoJob: true,
    spend: { bytes: 0, cost: 0 },
    memory: runtime.memory.share(),
    ...own,
  };
  return new Attempt(scope, run.rules.for(host).settings, url, { history });
}

/** How long a host has had this run's URLs to take. A run does not give up on a host sooner than its own time allows. */
export const waitingMs = (attempt: Attempt, host: string): number =>
  host === attempt.host ? Math.max(0, attempt.runtime.controls.now() - attempt.since) : 0;
