import { variableRoute } from '@steadfetch/config';
import { type Environment, type Settings, UnusableError } from '@steadfetch/core';
import type { ExitRefusal } from '@steadfetch/gate';
import type { History } from '@steadfetch/policy';
import { DIRECT, type Exit, openRoute, type Route } from '@steadfetch/transport';
import { LRUCache } from 'lru-cache';
import { Halt } from './halt.ts';
import type { Run, View } from './view.ts';

interface Bar extends ExitRefusal {
  at: number;
  version: number;
}

/** How long the gate's word on an exit is believed before it is asked again. */
const BELIEVED_MS = 2000;
/** A `proxies_file` is read again this often. */
const ROUTE_MS = 60_000;

/** Resolves routes in this process, and chooses among their exits. The exits' health is the gate's. */
export class Exits {
  readonly #routes = new LRUCache<string, Route>({ max: 1000, ttl: ROUTE_MS });
  readonly #bars = new LRUCache<string, Bar>({ max: 100_000 });
  readonly #answering = new LRUCache<string, true>({ max: 100_000, ttl: 60_000 });
  readonly #turns = new WeakMap<Route, number>();

  constructor(private readonly process: { env: Environment; view: View }) {}

  /** Throws `UnusableError` where this process cannot use the route. */
  route(run: Run, name: string): Route {
    if (name === 'direct') return DIRECT;
    const key = `${run.id} ${this.process.view.version} ${name}`;
    let route = this.#routes.get(key);
    if (!route) {
      const definition = Object.hasOwn(run.rules.routes, name) ? run.rules.routes[name] : variableRoute(name);
      if (!definition) throw new UnusableError(`the policy has no route "${name}"; define it under routes`);
      route = openRoute(name, definition, this.process.env);
      this.#routes.set(key, route);
    }
    return route;
  }

  /** The exit for an attempt: the last one if it is to be kept, else the next in turn that is not to be avoided. */
  choose(route: Route, { exit: last, leave, suspects = [] }: History): Exit | undefined {
    const { exits } = route;
    const usable = (exit: Exit): boolean => !this.barOf(exit);
    if (exits.length === 1) return exits.find(usable);
    const kept = last && !leave ? exits.find((exit) => exit.id === last && usable(exit)) : undefined;
    if (kept) return kept;

    const other = (exit: Exit): boolean => usable(exit) && exit.id !== last && !suspects.includes(exit.id);
    // An exit that answers is the one that can settle whether the suspects are at fault.
    const proven = (exit: Exit): boolean => other(exit) && this.#answering.has(exit.key as string);
    const start = this.#turns.get(route) ?? Math.floor(Math.random() * exits.length);
    for (const fits of suspects.length > 0 ? [proven, other, usable] : [other, usable]) {
      for (let i = start; i < start + exits.length; i++) {
        const exit = exits[i % exits.length] as Exit;
        if (!fits(exit)) continue;
        this.#turns.set(route, (i + 1) % exits.length);
        return exit;
      }
    }
    return undefined;
  }

  heard(exit: Exit, answered: boolean): void {
    if (exit.key === null) return;
    if (answered) this.#answering.set(exit.key, true);
    else this.#answering.delete(exit.key);
  }

  /** `version` is that of the controls when the gate was asked; a `resume` since then may have lifted the bar. */
  bar(exit: Exit, refusal: ExitRefusal, version: number): void {
    this.#bars.set(exit.key as string, { ...refusal, at: performance.now(), version });
  }

  /** Why an exit cannot be used now, with `wait` and `down` brought up to date. */
  barOf(exit: Exit): ExitRefusal | undefined {
    const bar = exit.key === null ? undefined : this.#bars.get(exit.key);
    if (!bar || bar.version !== this.process.view.version) return undefined;
    const age = performance.now() - bar.at;
    return age < Math.min(bar.wait, BELIEVED_MS)
      ? { ...bar, wait: bar.wait - age, down: bar.down && bar.down + age }
      : undefined;
  }

  /** How long to wait for one of `exits`, none of which can be used now. Blocks a run that has waited too long, or in vain. */
  outlook(route: Route, exits: Exit[], settings: Settings, ageMs: number): { ms: number; detail: string } {
    const bars = exits.map((exit) => this.barOf(exit));
    if (bars.includes(undefined)) return { ms: 0, detail: '' };
    const hopeful = (bars as ExitRefusal[]).filter((bar) => bar.state !== 'stopped').sort((a, b) => a.wait - b.wait);
    const [soonest] = hopeful;
    if (!soonest) {
      throw new Halt({
        type: 'block',
        block: {
          cause: 'route',
          route: route.name,
          reason: `route ${route.name} has no exit left: ${bars[0]?.error}; correct its credentials or credit`,
        },
      });
    }
    const downMs = hopeful.reduce((least, bar) => Math.min(least, bar.down ?? 0), ageMs);
    const left = settings.breaker.give_up_seconds * 1000 - downMs;
    const patient = soonest.state === 'trial';
    if (left <= 0 && !patient) {
      const reason = `route ${route.name} has had no usable exit for breaker.give_up_seconds: ${soonest.error}`;
      throw new Halt({ type: 'block', block: { cause: 'route', route: route.name, reason } });
    }
    const detail = `route ${route.name} has no usable exit (${soonest.error}); see: steadfetch proxy check`;
    return { ms: patient ? soonest.wait : Math.min(soonest.wait, left), detail };
  }
}
