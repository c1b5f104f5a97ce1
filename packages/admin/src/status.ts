import {
  ARCHIVE_SERVICE,
  BOUNDS,
  NotFoundError,
  ServiceError,
  type ServiceOutage,
  type Status,
} from '@steadfetch/core';
import { judgeRun } from '@steadfetch/policy';
import type { RunRow, Store } from '@steadfetch/store';
import { type HostWait, hostWaits } from './waiting.ts';

const MOST_WAITING = 20;
/** A worker that has sent no heartbeat for this long has missed several. */
const SILENT_MS = 2000;

export const pendingOf = (run: RunRow): number => run.total - run.ok - run.failed - run.skipped;

export const briefStatus = (run: RunRow): Status => ({
  run_id: run.name,
  state: run.state,
  total: run.total,
  ok: run.ok,
  failed: run.failed,
  skipped: run.skipped,
  pending: pendingOf(run),
  undelivered: run.undelivered,
  rejected_rows: run.rejected_rows,
  problems: judgeRun(run).problems,
  requests: run.requests,
  bytes: run.bytes,
  cost: Number(run.cost.toPrecision(10)),
  workers: run.workers,
  created_at: run.created_at.toISOString(),
  last_progress_at: run.progress_at?.toISOString() ?? null,
  blocked_reason: run.blocked_reason,
  outage:
    run.state === 'running' && run.archive_outage ? { service: ARCHIVE_SERVICE, cause: run.archive_outage } : null,
  not_followed: Object.fromEntries(
    BOUNDS.map((bound) => [bound, run.not_followed[bound] ?? 0]),
  ) as Status['not_followed'],
  broken_chains: run.broken_chains,
  skipped_duplicates: run.skipped_duplicates,
  link_checks: run.link_checks,
  fields: run.fields,
  waiting: [],
});

export async function rowOf(store: Store, name: string): Promise<RunRow> {
  const run = await store.progress.run(name);
  if (!run) throw new NotFoundError(`there is no run "${name}"; \`steadfetch status\` lists the runs`);
  return run;
}

/** The service that all of a run's workers are waiting for, if any. */
async function outageOf(store: Store, run: RunRow): Promise<ServiceOutage | null> {
  const workers = (await store.fleet.workers()).filter(({ queue }) => queue === run.queue);
  const heard = workers.filter(({ silent_ms }) => silent_ms < SILENT_MS);
  if (heard.length > 0) return heard.every(({ outage }) => outage) ? (heard[0]?.outage ?? null) : null;
  // A Postgres that refuses every write refuses the heartbeats too, so the workers cannot say it themselves.
  try {
    await store.ledger.testWrite();
    return null;
  } catch (error) {
    if (error instanceof ServiceError) return { service: 'Postgres', cause: error.message };
    throw error;
  }
}

/** A run's status, with the limits of up to `mostHosts` of its hosts. */
export async function explainRun(
  store: Store,
  name: string,
  mostHosts: number,
): Promise<{ run: RunRow; status: Status; hosts: HostWait[] }> {
  const run = await rowOf(store, name);
  const active = pendingOf(run) + run.link_checks.pending > 0 && (run.state === 'running' || run.state === 'paused');
  const outage = active && run.state === 'running' ? await outageOf(store, run) : null;
  const hosts = active && !outage ? await hostWaits(store, run, mostHosts) : [];
  const waiting = hosts.slice(0, MOST_WAITING).map(({ gate, limits, runs, ...shown }) => shown);
  const brief = briefStatus(run);
  return { run, status: { ...brief, outage: outage ?? brief.outage, waiting }, hosts };
}

export const statusOf = async (store: Store, name: string): Promise<Status> =>
  (await explainRun(store, name, MOST_WAITING)).status;
