import { BUILT_IN_ROUTES } from '@steadfetch/config';
import { type Filter, NotFoundError, REASONS, type Scope, type Steered } from '@steadfetch/core';
import type { GateControls } from '@steadfetch/gate';
import { checkChoice, checkScope, findRun } from '@steadfetch/producer';
import { type Hold, type RunControls, type Store, setOfFilter, type UrlSet } from '@steadfetch/store';
import { hostPattern, normalised } from './filters.ts';
import { holdObstacle, hostObstacles } from './obstacles.ts';
import { rowOf } from './status.ts';

export interface Retried {
  retried: number;
  redelivered: number;
}

const withObstacles = (steered: Steered, obstacles: string[]): Steered =>
  obstacles.length > 0 ? { ...steered, obstacles } : steered;

/** What an operator can do to runs, hosts and routes. Workers follow within a heartbeat. */
export class OperatorActions {
  constructor(
    private readonly store: Store,
    private readonly gate: GateControls,
  ) {}

  async pause(scope: Scope): Promise<Steered> {
    checkScope(scope);
    const { store } = this;
    if ('host' in scope || 'route' in scope) return this.#hold(scope, true);
    const run = 'run' in scope ? (await findRun(store, scope.run)).id : null;
    const held = run === null && (await store.fleet.hold({ kind: 'all', name: '' }, true));
    const runs = await store.runs.changeState(run, ['running', 'blocked'], 'paused');
    return { changed: held || runs.length > 0, runs };
  }

  /** Also lets exits that were refused be tried again. */
  async resume(scope: Scope): Promise<Steered> {
    checkScope(scope);
    const { store, gate } = this;
    if ('host' in scope) {
      const steered = await this.#hold(scope, false);
      return withObstacles(steered, await hostObstacles(store, hostPattern(scope.host)));
    }
    const run = 'run' in scope ? (await findRun(store, scope.run)).id : null;
    await gate.resetExits('route' in scope ? scope : {});
    const before = (await store.fleet.controls(-1)).runs;
    if ('route' in scope) {
      const { changed } = await this.#hold(scope, false);
      const moved: string[] = [];
      for (const id of await store.runs.blockedByRoute(scope.route))
        moved.push(...(await store.runs.changeState(id, ['blocked'], 'running')));
      return this.#resumed(changed, moved, before);
    }
    const held = run === null && (await store.fleet.hold({ kind: 'all', name: '' }, false));
    const moved = await store.runs.changeState(run, ['paused', 'blocked'], 'running');
    if (run !== null) await store.fleet.announce(run);
    return this.#resumed(held, moved, before, run === null ? (await store.fleet.controls()).holds : []);
  }

  /** A run whose budget is used up is blocked again as it resumes, so each run's new state is read back. */
  async #resumed(lifted: boolean, moved: string[], before: RunControls[], holds: Hold[] = []): Promise<Steered> {
    const runs: string[] = [];
    const obstacles: string[] = [];
    for (const name of moved) {
      const { state, blocked_reason } = await rowOf(this.store, name);
      if (state !== before.find((run) => run.name === name)?.state) runs.push(name);
      if (blocked_reason) obstacles.push(`run ${name} is blocked: ${blocked_reason}`);
    }
    return withObstacles({ changed: lifted || runs.length > 0, runs }, [...obstacles, ...holds.map(holdObstacle)]);
  }

  /** Skips a run's pending URLs, or one host's. Returns how many. */
  async cancel(name: string, host?: string): Promise<number> {
    const { store } = this;
    const pattern = host === undefined ? undefined : hostPattern(host);
    const { id } = await findRun(store, name);
    const skippedNow = async (): Promise<number> => (await store.progress.run(name))?.skipped ?? 0;
    const before = await skippedNow();
    if (pattern === undefined) await store.runs.changeState(id, ['running', 'paused', 'blocked'], 'cancelled');
    // A URL that was being committed as the first pass came by may be pending again.
    let skipped = await store.runs.cancelUrls(id, pattern);
    await store.fleet.announce(id);
    skipped += await store.runs.cancelUrls(id, pattern);
    await store.fleet.announce(id);
    // Workers also skip a cancelled run's URLs, in case this process dies, and may have come first.
    return pattern === undefined ? (await skippedNow()) - before : skipped;
  }

  async retry(run: number, given: Filter): Promise<Retried> {
    const { store } = this;
    checkChoice(given.reason, REASONS, 'reason');
    checkChoice(given.layer, ['origin', 'network', 'proxy'], 'layer');
    const filter = normalised(given);
    const retried = await this.retryUrls(run, setOfFilter(filter));
    const aboutFetching = filter.reason ?? filter.layer ?? filter.search ?? filter.positions;
    return { retried, redelivered: aboutFetching === undefined ? await store.deliveries.retry(run, filter) : 0 };
  }

  /** Queues a set's failed and skipped URLs again. Returns how many URLs will be fetched. */
  async retryUrls(run: number, set: UrlSet): Promise<number> {
    const { store, gate } = this;
    let retried = 0;
    for await (const { seqs, hosts } of store.runs.retriable(run, set)) {
      await Promise.all([gate.resetBreakers(run, hosts), store.hosts.forgiveRobots(hosts, set.reason === 'robots')]);
      retried += await store.runs.retry(run, seqs);
    }
    return retried;
  }

  async #hold(scope: { host: string } | { route: string }, on: boolean): Promise<Steered> {
    const { fleet } = this.store;
    if ('route' in scope && on) {
      const { policy, runs } = await fleet.controls(-1);
      const names = [
        ...BUILT_IN_ROUTES,
        ...[policy, ...runs.map((run) => run.policy)].flatMap((one) => Object.keys(one.routes ?? {})),
      ];
      if (!names.includes(scope.route))
        throw new NotFoundError(
          `no policy in force has a route "${scope.route}"; there are ${[...new Set(names)].join(', ')}`,
        );
    }
    const hold =
      'host' in scope
        ? ({ kind: 'host', name: hostPattern(scope.host) } as const)
        : ({ kind: 'route', name: scope.route } as const);
    return { changed: await fleet.hold(hold, on), runs: [] };
  }
}
