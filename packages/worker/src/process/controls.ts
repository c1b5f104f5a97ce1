import { pausedBy, type Rules, rulesOf, withGateways } from '@steadfetch/config';
import { batched, type Environment, type Policy } from '@steadfetch/core';
import type { Controls, HeartbeatReply, RunControls } from '@steadfetch/store';

export interface LoadedRun extends RunControls {
  rules: Rules;
}

/** A run's clock advances by at most this much between two heartbeats. The ledger has the same bound. */
const LONGEST_STEP_MS = 1000;

/** A worker's copy of the controls: policies, pauses, and each open run's state and clock. */
export class ControlsCache {
  version = -1;
  isHostPaused: (host: string) => boolean = () => false;
  #pausedRoutes = new Set<string>();
  #fleet: Policy = {};
  #runs = new Map<number, LoadedRun>();
  #clocks: Record<string, number> = {};
  #heard = { now: Date.now(), at: performance.now() };

  constructor(
    private readonly env: Environment,
    private readonly read: (seen: number, also: number[]) => Promise<Controls>,
  ) {}

  /** The database's clock, carried forward on a monotonic one. */
  now(): number {
    return this.#heard.now + performance.now() - this.#heard.at;
  }

  /** A run's own clock, which stands still while the run is paused, blocked or without a worker. */
  clockOf(run: LoadedRun): number {
    const since = run.state === 'running' ? Math.min(performance.now() - this.#heard.at, LONGEST_STEP_MS) : 0;
    return (this.#clocks[run.id] ?? 0) + since;
  }

  isRoutePaused(name: string): boolean {
    return this.#pausedRoutes.has(name);
  }

  openRuns(): LoadedRun[] {
    return [...this.#runs.values()];
  }

  peek(id: number): LoadedRun | undefined {
    return this.#runs.get(id);
  }

  /** A run, read again if this copy is older than `version`. Undefined if the run has been removed. */
  async run(id: number, version = 0): Promise<LoadedRun | undefined> {
    if (version > this.version || !this.#runs.has(id)) await this.#refresh(id);
    return this.#runs.get(id);
  }

  async update(reply: HeartbeatReply): Promise<void> {
    this.#heard = { now: reply.now, at: performance.now() };
    this.#clocks = reply.clocks;
    for (const run of this.#runs.values()) {
      if (!(run.id in reply.clocks) && run.version <= reply.version) this.#runs.delete(run.id);
    }
    if (reply.version > this.version) await this.#refresh(0);
  }

  readonly #refresh: (run: number) => Promise<void> = batched(async (ids: number[]) => {
    const { version, policy, holds, runs } = await this.read(this.version, [...new Set(ids)]);
    const named = (kind: string): string[] => holds.filter((hold) => hold.kind === kind).map((hold) => hold.name);
    const fleetChanged = JSON.stringify(policy) !== JSON.stringify(this.#fleet);
    for (const run of [...(fleetChanged ? this.#runs.values() : []), ...runs]) {
      this.#runs.set(run.id, { ...run, options: withGateways(run.options, this.env), rules: rulesOf(policy, run) });
    }
    this.#fleet = policy;
    this.#pausedRoutes = new Set(named('route'));
    this.isHostPaused = pausedBy(named('host'));
    this.version = version;
    return [];
  }, 10_000);
}
