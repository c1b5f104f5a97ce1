import type { GateControls } from '@steadfetch/gate';
import {
  diffPolicies,
  NotFoundError,
  normalisePattern,
  type Policy,
  type PolicyChange,
  PolicyError,
  REASONS,
  Rules,
  redactPolicy,
  rulesOf,
  UsageError,
} from '@steadfetch/policy';
import type { Filter, Store } from '@steadfetch/store';
import { checkChoice, checkScope } from './checks.ts';
import { findRun } from './opening.ts';
import { reshape, unmatchedWarning } from './reshape.ts';

/** Exactly one of these. */
export type Scope = { run: string } | { host: string } | { route: string } | { all: true };

export interface Steered {
  /** False where it was so already. */
  changed: boolean;
  /** The runs that changed state. */
  runs: string[];
}

export interface Retried {
  retried: number;
  redelivered: number;
}

export interface Applied {
  changes: PolicyChange[];
  warnings: string[];
}

/** A host as a user types it, in the form that the ledger has. A URL stands for its host. */
export function hostPattern(text: string): string {
  const pattern = normalisePattern((text.includes('://') && URL.parse(text)?.host) || text);
  if (pattern) return pattern;
  throw new UsageError(`"${text}" is not a host; write it as example.com, example.com:8080 or *.example.com`);
}

/** A filter as a user gives it, with its host and URL in the ledger's form. */
export function normalised<Given extends { host?: string; url?: string }>(filter: Given): Given {
  const url =
    filter.url === undefined ? undefined : URL.parse(filter.url.includes('://') ? filter.url : `https://${filter.url}`);
  if (url === null) throw new UsageError('the URL to look for is not one; write it as https://example.com/page');
  if (url) url.hash = url.username = url.password = '';
  return { ...filter, host: filter.host === undefined ? undefined : hostPattern(filter.host), url: url?.href };
}

/** What an operator can do to runs, hosts and routes. Workers follow within a heartbeat. */
export class Steering {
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
    const runs = await store.runs.steer(run, ['running', 'blocked'], 'paused');
    return { changed: held || runs.length > 0, runs };
  }

  /** Also lets exits that were refused be tried again. */
  async resume(scope: Scope): Promise<Steered> {
    checkScope(scope);
    const { store, gate } = this;
    if ('host' in scope) return this.#hold(scope, false);
    const run = 'run' in scope ? (await findRun(store, scope.run)).id : null;
    await gate.forgiveExits('route' in scope ? scope : {});
    if ('route' in scope) {
      const { changed } = await this.#hold(scope, false);
      const runs: string[] = [];
      for (const row of await store.standing.runs(1000)) {
        if (row.blocked_reason?.startsWith(`route ${scope.route} `))
          runs.push(...(await store.runs.steer(row.id, ['blocked'], 'running')));
      }
      return { changed: changed || runs.length > 0, runs };
    }
    const held = run === null && (await store.fleet.hold({ kind: 'all', name: '' }, false));
    const runs = await store.runs.steer(run, ['paused', 'blocked'], 'running');
    if (run !== null) await store.fleet.announce(run);
    return { changed: held || runs.length > 0, runs };
  }

  /** Skips a run's pending URLs, or one host's. Returns how many. */
  async cancel(name: string, host?: string): Promise<number> {
    const { store } = this;
    const pattern = host === undefined ? undefined : hostPattern(host);
    const { id } = await findRun(store, name);
    if (pattern === undefined) await store.runs.steer(id, ['running', 'paused', 'blocked'], 'cancelled');
    // A URL that was being committed as the first pass came by may be pending again.
    let skipped = await store.runs.cancelUrls(id, pattern);
    await store.fleet.announce(id);
    skipped += await store.runs.cancelUrls(id, pattern);
    await store.fleet.announce(id);
    return skipped;
  }

  async retry(run: number, given: Filter): Promise<Retried> {
    const { store, gate } = this;
    checkChoice(given.reason, REASONS, 'reason');
    checkChoice(given.layer, ['origin', 'network', 'proxy'], 'layer');
    const filter = normalised(given);
    let retried = 0;
    for await (const { seqs, hosts } of store.runs.retriable(run, filter)) {
      await Promise.all([gate.forgive(run, hosts), store.hosts.forgiveRobots(hosts)]);
      retried += await store.runs.retry(run, seqs);
    }
    const aboutFetching = filter.reason ?? filter.layer ?? filter.search ?? filter.positions;
    return { retried, redelivered: aboutFetching === undefined ? await store.deliveries.retry(run, filter) : 0 };
  }

  /** Replaces the fleet's policy, or one run's. If it does not fit every run that it touches, nothing changes. */
  async applyPolicy(policy: Policy, name?: string): Promise<Applied> {
    const { store } = this;
    const own = name === undefined ? null : await findRun(store, name);
    const controls = await store.fleet.controls(own ? null : -1);
    const touched = (own ? [own] : controls.runs).map((run) => ({
      run,
      before: rulesOf(controls.policy, run),
      after: own ? rulesOf(controls.policy, { ...run, policy }) : rulesOf(policy, run),
    }));
    const alone = new Rules(policy, {});
    if (!own) alone.check();
    for (const { run, after } of touched) {
      try {
        after.check();
      } catch (error) {
        throw own ? error : new PolicyError(`${(error as Error).message} (the run ${run.name} needs it)`);
      }
    }

    await store.fleet.applyPolicy(own?.id ?? null, policy);
    const warnings = own ? [] : alone.warnings();
    for (const { run, before, after } of touched) {
      const unmatched = await reshape(store, run.id, before, after, own ? Object.keys(policy.targets ?? {}) : []);
      const about = [
        ...after.warnings().filter((warning) => !warnings.includes(warning)),
        ...unmatched.map(unmatchedWarning),
      ];
      warnings.push(...about.map((warning) => (own ? warning : `run ${run.name}: ${warning}`)));
    }
    return { changes: diffPolicies(redactPolicy(own?.policy ?? controls.policy), redactPolicy(policy)), warnings };
  }

  async #hold(scope: { host: string } | { route: string }, on: boolean): Promise<Steered> {
    const { fleet } = this.store;
    if ('route' in scope && on) {
      const { policy, runs } = await fleet.controls(-1);
      const names = [
        'direct',
        'PROXY_URL',
        'STICKY_PROXY_URL',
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
