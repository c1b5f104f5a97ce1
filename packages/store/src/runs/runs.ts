import type { Rules } from '@steadfetch/config';
import { hostRegex } from '@steadfetch/config';
import type { Block } from '@steadfetch/core';
import { FLEET_QUEUE, type Policy, type RunOptions, type RunState, type Work } from '@steadfetch/core';
import type { Addition, LaneShape } from '../addition.ts';
import { type Database, safeJson } from '../database/database.ts';
import type { RunControls } from '../fleet/fleet.ts';
import { markUnsafe } from '../ledger/unsafe.ts';
import { conditionOf, type UrlSet } from '../results/filter.ts';

export interface Opening {
  name: string;
  producer: string;
  /** Null keeps the run's policy. */
  policy: Policy | null;
  options: RunOptions;
  /** The run gets a queue of its own. */
  own: boolean;
}

export interface Added {
  added: number;
  /** New URLs that `max_pages` had no room for. */
  capped: number;
  work: Work;
}

export interface FoundRun extends RunControls {
  total: number;
  pruning: boolean;
}

export interface Lane extends LaneShape {
  id: number;
  host: string;
}

const BATCH = 2000;

/** Runs, as a producer and an operator change them. */
export class Runs {
  constructor(private readonly db: Database) {}

  async find(name: string): Promise<FoundRun | null> {
    const [run] = await this.db.rows<FoundRun>(
      'select id, name, queue, state, version, policy, options, total, pruning from steadfetch.runs where name = $1',
      [name],
    );
    return run ?? null;
  }

  /** Makes or finds a run and takes a producer's lease on it. Returns its id. */
  open({ name, policy, options, own, producer }: Opening): Promise<number> {
    return this.db.call(
      'open_run',
      name,
      policy && JSON.stringify(policy),
      safeJson(options),
      own,
      FLEET_QUEUE,
      producer,
    );
  }

  async renew(producer: string): Promise<void> {
    await this.db.rows("update steadfetch.producers set until = now() + interval '10 seconds' where id = $1", [
      producer,
    ]);
  }

  /** Null if the run has been cancelled. */
  add(producer: string, urls: Addition[]): Promise<Added | null> {
    return this.db.call('add_input', producer, safeJson(urls));
  }

  /** Records how many rows of an input were rejected. An input that is read again under the same `name` counts once. */
  async noteRejected(run: number, name: string, rows: number): Promise<void> {
    await this.db.rows(
      `update steadfetch.runs set rejected_rows = jsonb_strip_nulls(rejected_rows || jsonb_build_object(input, nullif($3, 0)))
       from cast(hashtextextended($2, 0) as text) input where id = $1 and ($3 > 0 or rejected_rows ? input)`,
      [run, name, rows],
    );
  }

  /** `whole`: it has read all of its input. */
  close(producer: string, whole: boolean): Promise<void> {
    return this.db.call('close_producer', producer, whole);
  }

  /** Moves one run, or with null every open one, out of the states `from`. Returns the names of those that moved. */
  changeState(run: number | null, from: RunState[], to: 'running' | 'paused' | 'cancelled'): Promise<string[]> {
    return this.db.call('change_state', run, from, to);
  }

  /** Blocks a run that is still as the worker saw it, and says whether it was. */
  block({ id, version }: RunControls, block: Block): Promise<boolean> {
    return this.db.call('block_run', id, version, safeJson(block));
  }

  /** The runs that are blocked because this route has no usable exit. */
  async blockedByRoute(route: string): Promise<number[]> {
    const rows = await this.db.rows<{ id: number }>(
      'select id from steadfetch.runs where closed_at is null and blocked_route = $1',
      [route],
    );
    return rows.map((row) => row.id);
  }

  /** Ends a run whose last producer died after its last URL was done. */
  async finishIfDone(run: number): Promise<void> {
    await this.db.rows('select steadfetch.lock_ledger(), steadfetch.finish_or_block(array[$1::int])', [run]);
  }

  /** Skips a run's pending URLs, or one host's, in batches that let workers in between. Returns how many. */
  async cancelUrls(run: number, host?: string): Promise<number> {
    const [row] = await this.db.rows<{ total: number; checks: number }>(
      'select total, checks from steadfetch.runs where id = $1',
      [run],
    );
    let skipped = 0;
    for (let after = -(row?.checks ?? 0) - 1; after < (row?.total ?? 0); after += BATCH) {
      skipped += await this.db.call<number>('cancel_urls', run, host && hostRegex(host), after);
    }
    return skipped;
  }

  /** Cancelled runs that still have pending URLs. */
  async halfCancelled(queue: string): Promise<number[]> {
    const rows = await this.db.rows<{ id: number }>(
      `select id from steadfetch.runs r
       where closed_at is null and queue = $1 and state = 'cancelled' and steadfetch.unfinished(r) > 0`,
      [queue],
    );
    return rows.map((row) => row.id);
  }

  /** The URLs that `retry` would reopen, a batch at a time, with the hosts that they last stood at. */
  async *retriable(run: number, set: UrlSet): AsyncGenerator<{ seqs: number[]; hosts: string[] }> {
    for (let after = 0; ; ) {
      const values: unknown[] = [run, after];
      const rows = await this.db.rows<{ seq: number; host: string }>(
        `select seq, (select host from steadfetch.lanes where id = u.lane) from steadfetch.urls u
         where ${conditionOf(set, values)} and seq > $2 order by seq limit ${BATCH}`,
        values,
      );
      const last = rows.at(-1);
      if (!last) return;
      yield { seqs: rows.map((row) => row.seq), hosts: [...new Set(rows.map((row) => row.host))] };
      after = last.seq;
    }
  }

  /** Returns how many URLs will be fetched again. */
  retry(run: number, seqs: number[]): Promise<number> {
    return this.db.call('reopen_failures', run, seqs);
  }

  /** A run's lanes, a batch at a time. */
  async *lanes(run: number): AsyncGenerator<Lane[]> {
    for (let after = ''; ; ) {
      const lanes = await this.db.rows<Lane>(
        `select id, host, gate, size, session is not null as sticky from steadfetch.lanes l, steadfetch.counters_of(l.id)
         where run = $1 and host > $2 order by host limit ${BATCH}`,
        [run, after],
      );
      const last = lanes.at(-1);
      if (!last) return;
      yield lanes;
      after = last.host;
    }
  }

  markUnsafe(run: number, rules: Rules): Promise<void> {
    return markUnsafe(this.db, run, rules);
  }

  updateLanes(run: number, lanes: Lane[]): Promise<void> {
    return this.db.call('update_lanes', run, JSON.stringify(lanes));
  }
}
