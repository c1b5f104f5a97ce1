import { type Evidence, NotFoundError, type Result, type Status } from '@steadfetch/core';
import {
  type Bucket,
  type Cursor,
  countByDepth,
  countUrls,
  type DepthCount,
  fleetTotals,
  hostSpeeds,
  listUrls,
  outcomesOverTime,
  type RunRow,
  recentRate,
  type UrlCount,
  type UrlGroup,
  type UrlRow,
  type UrlSet,
  urlGroups,
} from '@steadfetch/store';
import type { Context } from '../context.ts';
import { explainRun } from '../status.ts';
import { Jobs } from './jobs.ts';
import { readyUrls } from './ready.ts';
import { type RouteState, routeStates } from './routes.ts';
import { type TimeLeft, timeLeft } from './time-left.ts';

export { sharesOf, shortCountsOf } from '@steadfetch/policy';
export { exportDeadLinks } from '../links.ts';
export { urlPatternsOf } from '../url-patterns.ts';
export { type ChangeSummary, type ItemChanges, summariseChanges, summariseItemChanges } from './changes.ts';
export { columnTypes, type ItemList, listsOf } from './data.ts';
export { isUrlJob, type Jobs, type QueueJob } from './jobs.ts';
export { type DeadLink, type Linked, type LinkList, listDeadLinks, listLeftOut, searchLeftOut } from './link-lists.ts';
export type { Placement } from './rule-targets.ts';
export { type Night, nightsUpTo } from './series.ts';
export { bodyBytes, rulesInForce, type Trial, tryRules } from './try-rules.ts';
export type { RouteState, TimeLeft };

/** A run, by the id that its user gave it and by the ledger's own number for it. */
export interface RunRef {
  id: string;
  key: number;
}

export interface Forecast {
  row: RunRow;
  status: Status;
  /** URLs finished a second, of late. */
  rate: number;
  /** Null unless the run is being worked on. */
  timeLeft: TimeLeft | null;
}

/** One page of a list of URLs, with the cursors of the pages beside it. */
export interface UrlPage {
  rows: UrlRow[];
  previous: Cursor | null;
  next: Cursor | null;
}

/** A URL with what its result holds. */
export type UrlData = { page: UrlRow } & Pick<Result, 'data' | 'was' | 'final_url'>;

const MOST_ATTEMPTS = 200;
/** The time left is judged by this many hosts: those that wait, and those with the most URLs. */
const FORECAST_HOSTS = 200;

/** What the dashboard and the metrics ask, beyond the published library. */
export class Inspector {
  readonly jobs: Jobs;

  constructor(private readonly context: Context) {
    this.jobs = new Jobs(context);
  }

  /** Throws `ServiceError` if the service does not answer. */
  async ping(service: 'postgres' | 'redis'): Promise<void> {
    const { store, redis } = this.context;
    await (service === 'redis' ? redis.use((client) => client.ping()) : store.db.rows('select'));
  }

  readyUrls(): Promise<number> {
    return readyUrls(this.context.store);
  }

  totals(): ReturnType<typeof fleetTotals> {
    return fleetTotals(this.context.store.db);
  }

  routes(): Promise<RouteState[]> {
    return routeStates(this.context);
  }

  async forecast(name: string): Promise<Forecast> {
    const { store } = this.context;
    const { run, status, hosts } = await explainRun(store, name, FORECAST_HOSTS);
    if (status.state !== 'running' || status.workers === 0 || status.outage)
      return { row: run, status, rate: 0, timeLeft: null };
    const [rate, speeds] = await Promise.all([recentRate(store.db, run.id), hostSpeeds(store.db, run.id)]);
    return {
      row: run,
      status,
      rate,
      timeLeft: timeLeft(status.pending + status.link_checks.pending, rate, hosts, speeds, Date.now()),
    };
  }

  outcomes(run: RunRef, most: number): Promise<Bucket[]> {
    return outcomesOverTime(this.context.store.db, run.key, most);
  }

  /** The page at the cursor. If its URLs have all left the set since the link was made, the page on the other side. */
  async urls(run: RunRef, set: UrlSet, cursor: Cursor, size: number): Promise<UrlPage> {
    const read = (from: Cursor, most: number): Promise<UrlRow[]> =>
      listUrls(this.context.store.db, run.key, set, from, most);
    const opposite = 'after' in cursor ? { before: cursor.after + 1 } : { after: cursor.before - 1 };
    const found = await read(cursor, size + 1);
    const [forwards, rows] =
      found.length > 0 ? ['after' in cursor, found] : ['after' in opposite, await read(opposite, size + 1)];
    const more = rows.length > size;
    const behind = found.length > 0 && (await read(opposite, 1)).length > 0;
    const shown = forwards ? rows.slice(0, size) : rows.slice(-size);
    return {
      rows: shown,
      previous: (forwards ? behind : more) ? { before: shown[0]?.position ?? 0 } : null,
      next: (forwards ? more : behind) ? { after: shown.at(-1)?.position ?? 0 } : null,
    };
  }

  /**
   * The URLs of a set past the place `after`, each with its data. Batches grow from one URL to `most`, since filling a
   * large one may take a search of the whole run, when the caller needs only the first few.
   */
  async *data(run: RunRef, set: UrlSet, after: number, most: number): AsyncGenerator<UrlData> {
    for (let last: number | undefined = after, batch = 1; last !== undefined; batch = Math.min(2 * batch, most)) {
      const rows: UrlRow[] = await listUrls(this.context.store.db, run.key, set, { after: last }, batch);
      yield* await this.withData(run, rows);
      last = rows[batch - 1]?.position;
    }
  }

  async withData(run: RunRef, rows: UrlRow[]): Promise<UrlData[]> {
    const results = await this.context.store.results.byKeys(
      run.key,
      rows.map((row) => row.idem_key),
      false,
    );
    const byKey = new Map(results.map((result) => [result.idem_key, result]));
    return rows.map((page) => {
      const { data = {}, was = null, final_url = null } = byKey.get(page.idem_key) ?? {};
      return { page, data, was, final_url };
    });
  }

  count(run: RunRef, set: UrlSet): Promise<UrlCount> {
    return countUrls(this.context.store.db, run.key, set);
  }

  depths(run: RunRef): Promise<DepthCount[]> {
    return countByDepth(this.context.store.db, run.key);
  }

  groups(run: RunRef, set: UrlSet, most: number): Promise<UrlGroup[]> {
    return urlGroups(this.context.store.db, run.key, set, most);
  }

  /** One URL's result, with its body. */
  async result(run: RunRef, position: number): Promise<Result> {
    const result = await this.context.store.results.one(run.key, position);
    if (!result) throw new NotFoundError(`the run "${run.id}" has no URL number ${position}`);
    return result;
  }

  /** One URL's latest attempts, oldest first. */
  async attempts(run: RunRef, position: number): Promise<Evidence[]> {
    const attempts: Evidence[] = [];
    for await (const attempt of this.context.store.results.evidence(run.key, { position })) attempts.push(attempt);
    return attempts.slice(-MOST_ATTEMPTS);
  }
}
