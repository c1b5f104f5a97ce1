import { setTimeout as sleep } from 'node:timers/promises';
import { routeNameOf } from '@steadfetch/config';
import { hostOf, InputError, UnusableError, type UrlRecord } from '@steadfetch/core';
import { follow, plainGet } from './chain.ts';
import { Halt, type Stoppage } from './halt.ts';
import { judge } from './judge.ts';
import { type Connections, Runtime } from './runtime.ts';
import { Trip } from './trip.ts';

/** The sitemap protocol allows 50 MiB. */
const MOST_BYTES = 64 << 20;

interface Found {
  /** Where its redirects led. */
  url: string;
  body: Buffer;
}

function explain(stoppage: Stoppage): string {
  if (stoppage.type === 'wait') return stoppage.wait?.detail ?? 'its host is busy';
  if (stoppage.type === 'block') return stoppage.block.reason;
  return stoppage.type === 'interrupt' ? stoppage.why : (stoppage.ending.error ?? stoppage.ending.reason);
}

/** Fetches what a producer reads, such as sitemaps, through the same gate and route as its run's pages. */
export class Documents {
  private constructor(private readonly runtime: Runtime) {}

  static async open(connections: Connections): Promise<Documents> {
    const runtime = new Runtime(
      connections,
      () => ({ queue: null, slots: 0, busy: 0, orphans: [] }),
      () => {},
    );
    await runtime.pulse.start().catch(async (error) => {
      await runtime.close();
      throw error;
    });
    return new Documents(runtime);
  }

  /** The body, after the retries that the run's policy allows. Throws `InputError` with the cause if it cannot be had. */
  async get(runId: number, { url, headers, route: own }: UrlRecord): Promise<Found> {
    const { runtime } = this;
    const host = hostOf(url);
    const account = { pinned: own !== undefined, spend: { bytes: 0, cost: 0 }, memory: runtime.memory.share() };
    const run = await runtime.view.run(runId);
    if (!run) throw new InputError(`${url} was not fetched, as its run is gone`);
    const spent = await runtime.patiently(() => runtime.store.standing.run(run.name));
    const used = (['bytes', 'cost'] as const).find((key) => (spent?.[key] ?? 0) >= (run.rules.budget[key] ?? Infinity));
    if (used)
      throw new InputError(`${url} was not fetched, as budget.${used} is used up; raise it and give the input again`);
    const route = routeNameOf(own, run.rules.for(host).settings, false, run.options);
    try {
      const errand = { host, since: runtime.view.now(), probe: true, anyState: true } as const;
      return await this.#persist(
        new Trip(runtime, run, errand, { ...account, route: runtime.exits.route(run, route) }),
        url,
        headers,
      );
    } catch (error) {
      if (!(error instanceof Halt || error instanceof UnusableError)) throw error;
      throw new InputError(`cannot fetch ${url}: ${error instanceof Halt ? explain(error.stoppage) : error.message}`);
    } finally {
      account.memory.free();
      await runtime.patiently(() =>
        runtime.store.ledger.spend(runId, host, route, account.spend.bytes, account.spend.cost),
      );
    }
  }

  close(): Promise<void> {
    return this.runtime.close();
  }

  async #persist(trip: Trip, url: string, headers?: Record<string, string>): Promise<Found> {
    const { view, aborted } = this.runtime;
    const { settings } = trip.run.rules.for(hostOf(url));
    const deadline = view.now() + settings.deadline_seconds * 1000;
    for (; ; trip.exit = undefined) {
      try {
        const chain = plainGet(url, { read: 'whole', polite: true, patient: true, maxBodyBytes: MOST_BYTES });
        const step = await follow(trip, { ...chain, headers });
        const { next, error, waitMs } = await judge(trip, step, { tell: () => ({ run: null }) });
        if (next.type === 'store' && step.outcome.type === 'answer')
          return { url: step.request.url.href, body: step.outcome.body };
        if (next.type === 'fail') throw new InputError(`cannot fetch ${url}: ${error}`);
        await sleep(waitMs, undefined, { signal: aborted });
      } catch (error) {
        if (!(error instanceof Halt) || error.stoppage.type !== 'wait') throw error;
        const { wait } = error.stoppage;
        const ms = wait ? (wait.ms ?? Infinity) : 250;
        if (view.now() + ms > deadline) throw error;
        await sleep(ms, undefined, { signal: aborted });
      }
    }
  }
}
