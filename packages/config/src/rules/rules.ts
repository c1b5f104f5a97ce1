import type {
  AllowPrivate,
  Auth,
  Budget,
  Identity,
  Json,
  Policy,
  RouteDefinition,
  Settings,
  Target,
  Webhook,
} from '@steadfetch/core';
import { hostOf, userAgentOf, withoutFragment } from '@steadfetch/core';
import { withoutWww } from '../patterns/host-names.ts';
import { hostsLike, normalisePattern, patternsFor } from '../patterns/patterns.ts';
import { PathTargets, splitTarget } from '../patterns/target-names.ts';
import { nearest, type Problem, refusal } from '../problems.ts';
import { isPriced } from '../routes/routes.ts';
import { hasVariable } from '../schema/values.ts';
import { isSame, leaves } from './diff.ts';
import {
  API_LAYER,
  BUILT_IN_LAYER,
  type Choice,
  choose,
  dottedKey,
  type Layer,
  settingsOf,
  sourceOf,
} from './layers.ts';
import { redactAuth, redactPolicy, redactValue } from './redact.ts';

export interface HostRules {
  /** Shared between hosts that match the same targets: never change it. */
  settings: Settings;
  /** The name under which the host is limited: itself without `www.`, or `shared/PATTERN`, since no host has a slash. */
  gate: string;
}

const SHARED = 'shared/';

/** The target whose hosts share this gate under `shared_limits`, or null for a host's own gate. */
export const sharedPatternOf = (gate: string): string | null =>
  gate.startsWith(SHARED) ? gate.slice(SHARED.length) : null;

export const formThroughApi = (route: string): string =>
  `cannot take the route ${route}, as a scraping API would get the password and lose the cookies; give the host a route of proxies, or route: direct`;

export interface ExplainedValue {
  key: string;
  value: Json;
  source: string;
}

/** The fleet's policy and one run's, as they apply together. Both have been through `checkPolicy`. */
export class Rules {
  readonly allowPrivate: AllowPrivate;
  /** By name: the run's, else the fleet's, whose targets may need them. */
  readonly routes: Record<string, RouteDefinition>;
  readonly identity: Identity;
  readonly budget: Budget;
  readonly deliver: Webhook | { queue: string } | null;
  readonly notify: Webhook | null;
  /** `archive.to`. */
  readonly archive: string | null;
  readonly #policies: { fleet: Policy; run: Policy };
  readonly #patterns: Set<string>;
  readonly #hasWwwTargets: boolean;
  readonly #limitedByWww = new WeakMap<Settings, Settings>();
  readonly #paths: PathTargets;
  readonly #byPatterns = new Map<string, { settings: Settings; shared: string | null }>();

  constructor(fleet: Policy, run: Policy) {
    const top = { ...fleet, ...run };
    this.allowPrivate = top.allow_private ?? false;
    this.routes = { ...fleet.routes, ...run.routes };
    this.identity = top.identity ?? {};
    this.budget = top.budget ?? {};
    this.deliver = top.deliver ?? null;
    this.notify = top.notify ?? null;
    this.archive = top.archive?.to ?? null;
    this.#policies = { fleet, run };
    this.#patterns = new Set(Object.keys({ ...fleet.targets, ...run.targets }));
    this.#hasWwwTargets = [...this.#patterns].some((pattern) => pattern.startsWith('www.'));
    this.#paths = new PathTargets(this.#patterns);
  }

  /** `host` is a URL's hostname, with its port if that is not the default. `route` is given where it may not be the host's. */
  for(host: string, route?: string): HostRules {
    const found = this.#resolve(this.#match(host), route);
    return { settings: this.#withLimitsOfWww(host, found.settings, route), gate: found.shared ?? withoutWww(host) };
  }

  /**
   * The settings for one page: those of the host that was asked, and over them the targets whose path matches
   * `finalUrl`. `render` and `store: status` decide how the request is made, so they go by `url`.
   */
  forPage(url: string, finalUrl = url, route?: string): Settings {
    const host = hostOf(url);
    const ofHost = this.#match(host);
    const asked = this.#resolve([...ofHost, ...this.#paths.matching(host, url)], route).settings;
    if (finalUrl === url) return asked;
    const final = this.#resolve([...ofHost, ...this.#paths.matching(hostOf(finalUrl), finalUrl)], route).settings;
    const store = asked.store === 'status' || final.store === 'status' ? asked.store : final.store;
    return final.render === asked.render && final.store === store ? final : { ...final, render: asked.render, store };
  }

  /** A URL as the ledger keeps it. A fragment such as `#/cart` makes it a page of its own only where a browser may load it. */
  pageUrl(url: string, method = 'GET'): string {
    const address = withoutFragment(url);
    return address !== url && method === 'GET' && this.forPage(address).render ? url : address;
  }

  get hasPathTargets(): boolean {
    return this.#paths.any;
  }

  /** The names of the headers, in lower case, or of the parameters that a target sets for a host. Its others come from `defaults`. */
  setByTarget(host: string, key: 'headers' | 'query'): string[] {
    const layers = this.#layers(this.#match(host)).filter(({ pattern }) => pattern !== undefined);
    const names = layers.flatMap(({ target }) => Object.keys(target[key] ?? {}));
    return key === 'headers' ? names.map((name) => name.toLowerCase()) : names;
  }

  /** Each value that the two policies give a key, in `defaults` or in any target. */
  valuesOf<Key extends keyof Target>(key: Key): NonNullable<Target[Key]>[] {
    return this.#layers([...this.#patterns]).flatMap(({ target }) => (target[key] == null ? [] : [target[key]]));
  }

  /** Each value in force, and where it comes from. With no host, those for a host that no target matches. With a `path`, those for that page. */
  explain(host?: string, path?: string): ExplainedValue[] {
    const name = host === undefined ? undefined : (normalisePattern(host) ?? host);
    const ofPage = name && path ? this.#paths.matching(name, `http://${name}${path}`) : [];
    const patterns = name === undefined ? [] : [...this.#match(name), ...ofPage];
    const settings = this.#choices(patterns).map((choice) => ({
      key: dottedKey(choice),
      value: shown(choice),
      source: sourceOf(choice.layer),
    }));
    const [fleet, run] = [redactPolicy(this.#policies.fleet), redactPolicy(this.#policies.run)];
    const top = (key: string, ours: unknown, theirs: unknown, builtIn: Json = null): ExplainedValue[] => {
      const [source, value] =
        ours !== undefined ? ['run', ours] : theirs !== undefined ? ['fleet', theirs] : ['built-in', builtIn];
      return leaves(value, key).map(([key, value]) => ({ key, value, source }));
    };
    return [
      ...top('allow_private', run.allow_private, fleet.allow_private, false),
      ...Object.keys(this.routes).flatMap((name) => top(`routes.${name}`, run.routes?.[name], fleet.routes?.[name])),
      ...top('identity', run.identity, fleet.identity),
      ...top('parsers', undefined, fleet.parsers, []),
      ...settings,
      ...top('budget', run.budget, fleet.budget, {}),
      ...top('require', run.require, fleet.require, {}),
      ...top('deliver', run.deliver, fleet.deliver),
      ...top('notify', run.notify, fleet.notify),
      ...top('archive', run.archive, fleet.archive),
    ];
  }

  /** What is valid, but will not do what its writer meant. */
  warnings(): string[] {
    const matches = [...this.#patterns]
      .map(splitTarget)
      .flatMap(({ host: pattern, path }) =>
        hostsLike(pattern).map((host) => [
          ...this.#match(host),
          ...(path ? this.#paths.matching(host, `http://${host}${path}`) : []),
        ]),
      );
    const warnings = [[], ...matches].flatMap((patterns) => {
      const choices = choose(this.#layers(patterns));
      return [...choices.flatMap(overridden), ...choices.flatMap(storedSecrets), ...bodiless(choices)];
    });
    const priced = Object.values(this.routes).some(isPriced);
    if (this.budget.cost !== undefined && !priced) {
      warnings.push('budget.cost is never reached, as no route has a price; give one cost_per_gb or cost_per_request');
    }
    if (this.valuesOf('browser').length > 0 && !this.valuesOf('render').some(Boolean))
      warnings.push('browser applies only to pages that are rendered; add "render: true"');
    return [...new Set(warnings)];
  }

  /** Throws a `PolicyError` if a `route` names one that neither policy defines, a `parser` names a sign-in hook, or a form would go through an API. */
  check(): void {
    const known = [...Object.keys(this.routes), 'direct'];
    const layers = this.#layers([...this.#patterns]);
    const signIns = layers.flatMap(({ target: { auth } }) => (auth && 'hook' in auth ? [auth.hook] : []));
    const problems = layers.flatMap((layer): Problem[] => {
      const { route, parser } = layer.target;
      // What a parser returns is stored, and a client of the HTTP API may name one.
      if (parser && signIns.includes(parser))
        return [
          { path: [], message: `parser "${parser}" in ${sourceOf(layer)} is a sign-in hook; name another function` },
        ];
      if (!route || known.includes(route)) return [];
      const meant = nearest(route, known);
      const fix = meant ? `did you mean "${meant}"?` : `define it under "routes", or use one of ${known.join(', ')}`;
      return [{ path: [], message: `unknown route "${route}" in ${sourceOf(layer)}; ${fix}` }];
    });
    problems.push(...this.#formsThroughApis(), ...this.#autoWithoutExpect(layers));
    if (problems.length > 0) throw refusal('policy', problems);
  }

  /** With no `expect` every page passes, so `render: auto` would store an application's empty shell as its page. */
  #autoWithoutExpect(layers: Layer[]): Problem[] {
    const covers = (wide: Layer, narrow: Layer): boolean =>
      !wide.pattern ||
      hostsLike(splitTarget(narrow.pattern ?? '').host).some((host) =>
        patternsFor(host).includes(splitTarget(wide.pattern ?? '').host),
      );
    const expecting = layers.filter(({ target }) => Object.keys(target.expect ?? {}).length > 0);
    return layers
      .filter(({ target }) => target.render === 'auto')
      .filter((auto) => !expecting.some((layer) => covers(auto, layer) || covers(layer, auto)))
      .map((auto) => ({
        path: [],
        message: `"render: auto" in ${sourceOf(auto)} needs an expect, to tell which pages need the browser; add one such as "expect: { selector: .price }"`,
      }));
  }

  /** A scraping API would get the password, and would lose the cookies that the sign-in gives. */
  #formsThroughApis(): Problem[] {
    if (!this.valuesOf('auth').some((auth) => 'form' in auth)) return [];
    const hosts = [...this.#patterns].flatMap((pattern) => hostsLike(splitTarget(pattern).host));
    const messages = ['', ...hosts].flatMap((host) => {
      const patterns = this.#match(host);
      const { auth, route } = this.#resolve(patterns).settings;
      if (!auth || !('form' in auth) || !this.#isApi(route)) return [];
      const layer = this.#layers(patterns).findLast(({ target }) => target.auth) as Layer;
      return [`auth.form in ${sourceOf(layer)} ${formThroughApi(route as string)}`];
    });
    return [...new Set(messages)].map((message) => ({ path: [], message }));
  }

  #resolve(patterns: string[], route?: string): { settings: Settings; shared: string | null } {
    const key = `${route === undefined ? '' : this.#isApi(route)} ${patterns.join(' ')}`;
    let found = this.#byPatterns.get(key);
    if (!found) {
      const choices = this.#choices(patterns, route);
      const sharing = choices.find((choice) => dottedKey(choice) === 'shared_limits' && choice.value);
      found = { settings: settingsOf(choices), shared: sharing ? `${SHARED}${sharing.layer.pattern ?? '*'}` : null };
      this.#byPatterns.set(key, found);
    }
    return found;
  }

  /** A name and its `www.` have one set of limits, so a target for the `www.` alone holds the name back too. */
  #withLimitsOfWww(host: string, settings: Settings, route?: string): Settings {
    if (!this.#hasWwwTargets || host.startsWith('www.')) return settings;
    const ofWww = this.#match(`www.${host}`).filter((pattern) => pattern.startsWith('www.'));
    if (ofWww.length === 0) return settings;
    const www = this.#resolve([...this.#match(host), ...ofWww], route).settings;
    let limited = this.#limitedByWww.get(www);
    if (!limited) {
      const rates = [settings.max_rate, www.max_rate].filter((rate) => rate !== null);
      limited = {
        ...settings,
        max_concurrency: Math.min(settings.max_concurrency, www.max_concurrency),
        max_rate: rates.length > 0 ? Math.min(...rates) : null,
      };
      this.#limitedByWww.set(www, limited);
    }
    return limited;
  }

  #isApi(route: string | null | undefined): boolean {
    return Boolean(route && this.routes[route]?.api);
  }

  /** The built-in time-outs are longer through a scraping API, and any that a policy sets replace them. */
  #choices(patterns: string[], route?: string): Choice[] {
    const layers = this.#layers(patterns);
    const taken = route ?? layers.findLast(({ target }) => target.route !== undefined)?.target.route;
    return choose([BUILT_IN_LAYER, ...(this.#isApi(taken) ? [API_LAYER] : []), ...layers]);
  }

  #match(host: string): string[] {
    return this.#patterns.size === 0 ? [] : patternsFor(host).filter((pattern) => this.#patterns.has(pattern));
  }

  #layers(patterns: string[]): Layer[] {
    const defaults = (owner: 'fleet' | 'run'): Layer => ({ owner, target: defaultsOf(this.#policies[owner]) });
    const targets = (owner: 'fleet' | 'run'): Layer[] =>
      patterns.map((pattern) => ({ owner, pattern, target: this.#policies[owner].targets?.[pattern] ?? {} }));
    return [defaults('fleet'), defaults('run'), ...targets('run'), ...targets('fleet')];
  }
}

/** An identity gives the User-Agent, unless the same policy's headers name another. */
function defaultsOf({ identity, defaults = {} }: Policy): Target {
  return identity ? { ...defaults, headers: { 'user-agent': userAgentOf(identity), ...defaults.headers } } : defaults;
}

function shown({ group, name, value }: Choice): Json {
  if (group === 'headers' || group === 'query') return redactValue(String(value), name);
  return !group && name === 'auth' && value ? (redactAuth(value as Auth) as Json) : value;
}

function storedSecrets({ group, name, value, layer }: Choice): string[] {
  const auth = !group && name === 'auth' ? (value as Auth | null) : null;
  const token = auth && 'oauth2' in auth ? auth.oauth2.params?.refresh_token : undefined;
  if (!token || hasVariable(token)) return [];
  return [
    `auth.oauth2.params.refresh_token in ${sourceOf(layer)} is stored with the policy; write auth.oauth2.refresh_token: "\${NAME}" in its place`,
  ];
}

function overridden(choice: Choice): string[] {
  let ours: Choice | undefined = choice;
  while (ours && ours.layer.owner !== 'run') ours = ours.replaced;
  if (!ours || isSame(ours.value, choice.value)) return [];
  const [asked, given] = [ours, choice].map((one) => `${JSON.stringify(shown(one))} in ${sourceOf(one.layer)}`);
  return [`${dottedKey(choice)} is ${asked}, but ${given} overrides it`];
}

function bodiless(choices: Choice[]): string[] {
  if (!choices.some((choice) => dottedKey(choice) === 'store' && choice.value === 'status')) return [];
  return choices
    .filter(({ group, name, value }) =>
      group ? group === 'extract' || (group === 'expect' && name !== 'content_type') : name === 'parser' && value,
    )
    .map(
      (choice) =>
        `${dottedKey(choice)} in ${sourceOf(choice.layer)} needs the body, which "store: status" does not download; use "store: data"`,
    );
}
