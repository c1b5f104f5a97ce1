import {
  OutdatedError,
  type Policy,
  type RunOptions,
  type RunState,
  type ServiceOutage,
  VERSION,
} from '@steadfetch/core';
import { type Database, safeJson } from '../database/database.ts';

export interface Heartbeat {
  id: string;
  name: string;
  queue: string | null;
  slots: number;
  busy: number;
  epoch: string | null;
  /** It has `PROXY_URL`. */
  has_proxy: boolean;
  /** The tickets that it is working on and that have no job in Redis. */
  jobless_tickets: number[];
  resolved: string | null;
  outage: ServiceOutage | null;
  /** By run id, why this worker cannot use that run's archive. */
  archive_outages: Record<number, string>;
}

export interface HeartbeatReply {
  /** The database's clock. */
  now: number;
  version: number;
  /** Each open run's clock, by its id. */
  clocks: Record<string, number>;
  /** Every live worker has registered its requests in the same epoch of Redis. */
  agreed: boolean;
  /** Names that workers resolved lately. */
  resolved: string[];
  /** Its queue has open runs. */
  hasRuns: boolean;
}

export interface RunControls {
  id: number;
  name: string;
  queue: string;
  state: RunState;
  version: number;
  policy: Policy;
  options: RunOptions;
}

export interface Hold {
  kind: 'all' | 'host' | 'route';
  name: string;
}

export interface Controls {
  version: number;
  policy: Policy;
  holds: Hold[];
  runs: RunControls[];
}

export interface WorkerRow {
  id: string;
  name: string;
  queue: string;
  slots: number;
  busy: number;
  has_proxy: boolean | null;
  started_at: Date;
  seen_at: Date;
  /** How long ago that was, on the database's clock. */
  silent_ms: number;
  outage: ServiceOutage | null;
}

/** The workers, and the controls that they all follow. */
export class Fleet {
  /** `heartbeats` is a connection of its own, so that a heartbeat never waits behind commits. `checksum` is this build's. */
  constructor(
    private readonly db: Database,
    private readonly heartbeats: Database,
    private readonly checksum: string,
  ) {}

  /** Throws `OutdatedError` once another release has installed its functions. */
  async heartbeat(heartbeat: Heartbeat): Promise<HeartbeatReply> {
    const reply = await this.heartbeats.call<HeartbeatReply | { replacedBy: string }>(
      'heartbeat',
      safeJson(heartbeat),
      this.checksum,
    );
    if (!('replacedBy' in reply)) return reply;
    throw new OutdatedError(
      `another build of steadfetch (${reply.replacedBy}) has upgraded the database, so this one (${VERSION}) cannot go on. Nothing was lost. Upgrade steadfetch here, and start it again.`,
    );
  }

  async leave(worker: string): Promise<void> {
    await this.db.rows('delete from steadfetch.workers where id = $1', [worker]);
  }

  workers(): Promise<WorkerRow[]> {
    return this.db.rows(
      `select id, name, queue, slots, busy, has_proxy, started_at, seen_at, outage,
         steadfetch.ms(now()) - steadfetch.ms(seen_at) as silent_ms
       from steadfetch.live_workers where queue is not null order by started_at`,
    );
  }

  /** The fleet's controls, with the open runs that have changed since version `seen` and the runs in `also`. */
  async controls(seen: number | null = null, also: number[] = []): Promise<Controls> {
    const [row] = await this.db.rows<Controls>(
      `select version, policy, (select coalesce(json_agg(h order by kind, name), '[]') from steadfetch.holds h) as holds,
         (select coalesce(json_agg(r), '[]') from (
            select id, name, queue, state, version, policy, options from steadfetch.runs
            where id = any($2::int[] || array(select id from steadfetch.runs where closed_at is null and version > $1))) r) as runs
       from steadfetch.fleet`,
      [seen, also],
    );
    return row as Controls;
  }

  /** Replaces one run's policy, or with null the fleet's. */
  applyPolicy(run: number | null, policy: Policy): Promise<void> {
    return this.db.call('apply_policy', run, JSON.stringify(policy));
  }

  /** Returns whether that changed anything. */
  hold({ kind, name }: Hold, on: boolean): Promise<boolean> {
    return this.db.call('hold', kind, name, on);
  }

  /** Makes workers check this run's jobs against the ledger before they act on them. */
  async announce(run: number): Promise<void> {
    await this.db.rows('select steadfetch.lock_ledger(), steadfetch.announce($1), steadfetch.recheck_waits()', [run]);
  }
}
