import { type Evidence, FLEET_QUEUE, NotFoundError, type Result } from '@steadfetch/core';
import type { Queues } from '@steadfetch/queue';
import {
  type Bucket,
  fleetTotals,
  listUrls,
  outcomesOverTime,
  recentRates,
  type UrlGroup,
  type UrlQuery,
  type UrlRow,
  urlGroups,
} from '@steadfetch/store';
import type { Context } from '../context.ts';
import { normalised } from '../filters.ts';
import { readyUrls } from './ready.ts';
import { type RouteState, routeStates } from './routes.ts';

export type { Bucket, RouteState, UrlGroup, UrlQuery, UrlRow };

/** A run, by the id that its user gave it and by the ledger's own number for it. */
interface RunRef {
  id: string;
  key: number;
}

const RETRY_BATCH = 2000;
const MOST_ATTEMPTS = 200;

/** What the dashboard and the metrics ask, beyond the published library. */
export class Insight {
  constructor(private readonly context: Context) {}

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

  rates(): Promise<Map<string, number>> {
    return recentRates(this.context.store.db);
  }

  routes(): Promise<RouteState[]> {
    return routeStates(this.context);
  }

  outcomes(run: RunRef, most: number): Promise<Bucket[]> {
    return outcomesOverTime(this.context.store.db, run.key, most);
  }

  urls(run: RunRef, query: UrlQuery, after: number, most: number): Promise<UrlRow[]> {
    return listUrls(this.context.store.db, run.key, normalised(query), after, most);
  }

  groups(run: RunRef, query: UrlQuery, most: number): Promise<UrlGroup[]> {
    return urlGroups(this.context.store.db, run.key, normalised(query), most);
  }

  /** One URL's result, with no body, and its latest attempts. */
  async url(run: RunRef, position: number): Promise<{ result: Result; attempts: Evidence[] }> {
    const { results } = this.context.store;
    const result = await results.one(run.key, position, false);
    if (!result) throw new NotFoundError(`the run "${run.id}" has no URL number ${position}`);
    const attempts: Evidence[] = [];
    for await (const attempt of results.evidence(run.key, { position })) attempts.push(attempt);
    return { result, attempts: attempts.slice(-MOST_ATTEMPTS) };
  }

  /** Retries exactly the URLs that `urls` lists for this query, and returns how many. */
  async retry(run: RunRef, query: UrlQuery): Promise<number> {
    let retried = 0;
    for (let after = 0; ; ) {
      const positions = (await this.urls(run, query, after, RETRY_BATCH)).map((row) => row.position);
      if (positions.length === 0) return retried;
      retried += (await this.context.controls.retry(run.key, { positions, reason: query.reason })).retried;
      after = Math.max(...positions);
    }
  }

  /** BullMQ's own objects for the fleet's queues. */
  async queues(): Promise<Record<'fetch' | 'intake' | 'deliver', ReturnType<Queues['queue']>>> {
    const [{ deliverQueueOf, INTAKE_QUEUE }, queues] = await Promise.all([
      import('@steadfetch/queue'),
      this.context.queues(),
    ]);
    return {
      fetch: queues.queue(FLEET_QUEUE),
      intake: queues.queue(INTAKE_QUEUE, false),
      deliver: queues.queue(deliverQueueOf(FLEET_QUEUE)),
    };
  }
}
