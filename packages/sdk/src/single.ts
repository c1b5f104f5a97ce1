import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '@steadfetch/admin';
import { loadPolicy } from '@steadfetch/config';
import {
  batched,
  InputError,
  type Policy,
  PolicyError,
  type Result,
  ServiceError,
  TimeoutError,
  type UrlRecord,
  UsageError,
} from '@steadfetch/core';
import { toEntry } from '@steadfetch/formats';
import { Additions, planRun } from '@steadfetch/producer';
import type { GetOptions } from './api.ts';
import { dispatcherOf } from './produce.ts';

export const GET_SECONDS = { usual: 60, most: 3000 };
const HIGHEST_PRIORITY = 2 ** 31 - 1;
/** All the calls that wait ask at the same moments, and so share one query. */
const POLL_MS = 8;
/** The result goes to the caller alone, whatever the fleet's policy says of runs. */
const FOR_RUNS_ONLY = { deliver: null, notify: null, archive: null } as const;

type SingleState = Awaited<ReturnType<Context['store']['singles']['states']>>[number];

function recordOf(url: unknown): UrlRecord {
  const entry = toEntry(url, 'url');
  if (entry.type === 'record') return entry.record;
  throw new InputError(
    entry.type === 'rejected' ? entry.why : 'url is a sitemap, which lists many pages; make a run of it',
  );
}

async function policyOf({ policy = {} }: GetOptions): Promise<Policy> {
  const loaded = await loadPolicy(policy);
  const key = (Object.keys(FOR_RUNS_ONLY) as (keyof typeof FOR_RUNS_ONLY)[]).find((name) => loaded[name]);
  if (key) throw new PolicyError(`policy: ${key} applies to runs, and one page is returned to its caller; remove it`);
  return { ...loaded, ...FOR_RUNS_ONLY };
}

/** Gets one page for a caller that waits, as a run of one URL that goes ahead of the others. */
export class SinglePages {
  constructor(private readonly context: Context) {}

  /** `queueOf` is called once the request is known to be valid, and gives the queue whose workers fetch it. */
  async get(url: unknown, options: GetOptions, queueOf: () => Promise<string>, signal: AbortSignal): Promise<Result> {
    const { store, env } = this.context;
    const { timeoutSeconds: seconds = GET_SECONDS.usual, allowPrivate } = options;
    if (!(typeof seconds === 'number' && seconds > 0 && seconds <= GET_SECONDS.most))
      throw new UsageError(`timeoutSeconds is ${seconds}; give a number above 0, up to ${GET_SECONDS.most}`);
    const end = performance.now() + seconds * 1000;
    const [record, policy] = [recordOf(url), await policyOf(options)];
    const plan = await planRun(store, { run: `page-${randomUUID()}`, policy, allowPrivate }, env);
    const { name, rules } = plan;
    if (record.route !== undefined && record.route !== 'direct' && !Object.hasOwn(rules.routes, record.route))
      throw new InputError(`the policy has no route "${record.route}"; define it under routes`);

    const [queue, dispatch] = await Promise.all([queueOf(), dispatcherOf(this.context)]);
    const { run, work } = await store.singles.open({
      name,
      policy,
      // A parser could otherwise follow links.
      options: { ...plan.options, single: true, ...(rules.valuesOf('parser').length > 0 && { maxPages: 1 }) },
      queue,
      url: new Additions(rules).of({ ...record, priority: HIGHEST_PRIORITY }),
      seconds,
    });
    try {
      void dispatch(work);
      const state = await this.#wait(run, end, signal);
      if (state.blocked_reason) throw new ServiceError(state.blocked_reason);
      const [result] = state.isPending ? [] : (await store.results.page(run, {}, 1)).results;
      if (result && result.reason !== 'cancelled') return result;
      throw await this.#timeout(run, seconds, state.workers);
    } catch (error) {
      // If this fails too, a worker cancels the URL when its time is up.
      await store.singles.expire([run]).catch(() => {});
      throw error;
    }
  }

  async #wait(run: number, end: number, signal: AbortSignal): Promise<SingleState> {
    for (;;) {
      await sleep(POLL_MS - (performance.now() % POLL_MS));
      signal.throwIfAborted();
      const state = await this.#stateOf(run);
      if (!state.isPending || state.blocked_reason || performance.now() >= end) return state;
    }
  }

  async #timeout(run: number, seconds: number, workers: number): Promise<TimeoutError> {
    const [result] = (await this.context.store.results.page(run, { bodies: false }, 1)).results;
    const cause =
      workers === 0
        ? 'no worker is running; start one with `steadfetch worker`'
        : result?.error
          ? `its last attempt met: ${result.error}`
          : 'its host is slow, limited or paused; allow more time';
    return new TimeoutError(`the page did not come within ${seconds} s, and is cancelled; ${cause}`);
  }

  readonly #stateOf = batched((runs: number[]) => this.context.store.singles.states(runs));
}
