import { standardProxiesIn, variableRoute } from '@steadfetch/config';
import { type Environment, type Settings, UnusableError } from '@steadfetch/core';
import type { ExitRefusal } from '@steadfetch/gate';
import type { History, NotSent } from '@steadfetch/policy';
import { DIRECT, type Exit, openRoute, type Route } from '@steadfetch/transport';
import { LRUCache } from 'lru-cache';
import type { ControlsCache, LoadedRun } from './controls.ts';

/** The gate's refusal of an exit is remembered for this long, and then the gate is asked again. */
const REMEMBERED_MS = 2000;
/** A `proxies_file` is read again this often. */
const ROUTE_MS = 60_000;

/** Resolves routes in this process, and chooses among their exits. The exits' health is kept by the gate. */
export class Exits {
  readonly #routes = new LRUCache<string, Route>({ max: 1000, ttl: ROUTE_MS });
  readonly #refusals = new LRUCache<string, ExitRefusal & { at: number; version: number }>({ max: 100_000 });
  readonly #answering = new LRUCache<string, true>({ max: 100_000, ttl: 60_000 });
  readonly #nextIndex = new WeakMap<Route, number>();

  readonly #standardProxyFor: (url: URL) => string;

  constructor(
    private readonly env: Environment,
    private readonly controls: ControlsCache,
  ) {
    this.#standardProxyFor = standardProxiesIn(env);
  }

  /** The route of a request for which neither its record nor the policy names one. */
  defaultRoute(run: LoadedRun, url: URL): Route {
    return this.route(run, run.options.proxy ? 'PROXY_URL' : this.#standardProxyFor(url));
  }

  /** Throws `UnusableError` where this process cannot use the route. */
  route(run: LoadedRun, name: string): Route {
    if (name === 'direct') return DIRECT;
    const key = `${run.id} ${this.controls.version} ${name}`;
    let route = this.#routes.get(key);
    if (!route) {
      const definition = Object.hasOwn(run.rules.routes, name) ? run.rules.routes[name] : variableRoute(name, this.env);
      if (!definition) throw new UnusableError(`the policy has no route "${name}"; define it under routes`);
      try {
        route = openRoute(name, definition, this.env);
      } catch (error) {
        if (error instanceof UnusableError) error.route = name;
        throw error;
      }
      this.#routes.set(key, route);
    }
    return route;
  }

  /** The exit for an attempt: the last one if it is to be kept, else the next in turn that is not to be avoided. */
  choose(route: Route, { exit: last, leave, suspects = [] }: History): Exit | undefined {
    const { exits } = route;
    const usable = (exit: Exit): boolean => !this.refusalOf(exit);
    if (exits.length === 1) return exits.find(usable);
    const kept = last && !leave ? exits.find((exit) => exit.id === last && usable(exit)) : undefined;
    if (kept) return kept;

    const other = (exit: Exit): boolean => usable(exit) && exit.id !== last && !suspects.includes(exit.id);
    // An exit that is answering can best settle whether the suspects are at fault.
    const proven = (exit: Exit): boolean => other(exit) && this.#answering.has(exit.key as string);
    const start = this.#nextIndex.get(route) ?? Math.floor(Math.random() * exits.length);
    for (const fits of suspects.length > 0 ? [proven, other, usable] : [other, usable]) {
      for (let i = start; i < start + exits.length; i++) {
        const exit = exits[i % exits.length] as Exit;
        if (!fits(exit)) continue;
        this.#nextIndex.set(route, (i + 1) % exits.length);
        return exit;
      }
    }
    return undefined;
  }

  noteAnswering({ key }: Pick<Exit, 'key'>, answering: boolean): void {
    if (answering) this.#answering.set(key as string, true);
    else this.#answering.delete(key as string);
  }

  /** `version` is that of the controls when the gate was asked, since a later `resume` makes the refusal void. */
  noteRefusal(exit: Exit, refusal: ExitRefusal, version: number): void {
    this.#refusals.set(exit.key as string, { ...refusal, at: performance.now(), version });
  }

  /** Why an exit cannot be used now, with `wait` and `down` brought up to date. */
  refusalOf(exit: Exit): ExitRefusal | undefined {
    const refusal = exit.key === null ? undefined : this.#refusals.get(exit.key);
    if (!refusal || refusal.version !== this.controls.version) return undefined;
    const age = performance.now() - refusal.at;
    if (age >= Math.min(refusal.wait, REMEMBERED_MS)) return undefined;
    return { ...refusal, wait: refusal.wait - age, down: refusal.down && refusal.down + age };
  }

  /** Where none of `exits` can be used now, the URL waits for the first. If waiting is in vain, its run is blocked. */
  whyUnavailable(route: Route, exits: Exit[], host: string, settings: Settings, waitedMs: number): NotSent {
    const refusals = exits.flatMap((exit) => this.refusalOf(exit) ?? []);
    const block = (reason: string): NotSent => ({
      type: 'block',
      block: { cause: 'route', route: route.name, reason },
    });
    const wait = (ms: number, error = ''): NotSent => {
      const detail = `route ${route.name} has no usable exit (${error}); see: steadfetch proxy check`;
      return { type: 'wait', host, wait: { cause: 'route', detail, ms }, window: null };
    };
    // A refusal has just run out.
    if (refusals.length < exits.length) return wait(0);
    const recovering = refusals.filter(({ state }) => state !== 'stopped').sort((a, b) => a.wait - b.wait);
    const [soonest] = recovering;
    if (!soonest)
      return block(`route ${route.name} has no exit left: ${refusals[0]?.error}; correct its credentials or credit`);
    // An exit that is on trial may yet work, so nobody gives up before the trial has ended.
    if (soonest.state === 'trial') return wait(soonest.wait, soonest.error);
    const downMs = recovering.reduce((least, { down = 0 }) => Math.min(least, down), waitedMs);
    const left = settings.breaker.give_up_seconds * 1000 - downMs;
    if (left > 0) return wait(Math.min(soonest.wait, left), soonest.error);
    return block(`route ${route.name} has had no usable exit for breaker.give_up_seconds: ${soonest.error}`);
  }
}
