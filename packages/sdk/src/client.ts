import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '@steadfetch/admin';
import {
  applyPolicy,
  briefStatus,
  exportRuns,
  hostPattern,
  hostStates,
  pruneArchive,
  pruneRuns,
  rowOf,
  runsToExport,
  waitFor,
} from '@steadfetch/admin';
import { diffPolicies, loadPolicy, redactPolicy, rulesOf, splitTarget } from '@steadfetch/config';
import { FLEET_QUEUE, type Policy, type Result, type Status, type UrlRecord, UsageError } from '@steadfetch/core';
import { checkCount, findRun } from '@steadfetch/producer';
import type {
  AppliedPolicy,
  EnqueueOptions,
  ExportOptions,
  FetchOptions,
  GetOptions,
  HostState,
  Input,
  PolicyValue,
  Scope,
  Steadfetch,
  Steered,
  Worker,
  WorkOptions,
} from './api.ts';
import { produce } from './produce.ts';
import { refuseRemovedOptions } from './removed-options.ts';
import { RunHandle } from './run.ts';
import { SinglePages } from './single.ts';
import { concurrencyOf, startWorker } from './work.ts';

export { GET_SECONDS } from './single.ts';

/** How long a `fetch` stays for the notification of its end. */
const NOTICE_MS = 30_000;

export class Client implements Steadfetch {
  readonly #workers = new Set<Worker>();
  /** Calls that `close` waits for. */
  readonly #calls = new Set<Promise<unknown>>();
  #closed?: Promise<void>;

  readonly #singles: SinglePages;
  /** The queue of the worker that the first `get` starts, and that serves the later ones too. */
  #ownQueue?: Promise<string>;

  constructor(readonly context: Context) {
    this.#singles = new SinglePages(context);
  }

  get(url: string | UrlRecord, options: GetOptions = {}): Promise<Result> {
    return this.#track(options.signal, (signal) => this.#singles.get(url, options, () => this.#openOwnQueue(), signal));
  }

  /** As `get`, but the fleet's workers fetch the page. They have the routes and the secrets, which a server of the API may lack. */
  getByFleet(url: unknown, options: GetOptions): Promise<Result> {
    return this.#track(options.signal, (signal) => this.#singles.get(url, options, async () => FLEET_QUEUE, signal));
  }

  fetch(input: Input, options: FetchOptions = {}): Promise<RunHandle> {
    const outdated = new AbortController();
    const onOutdated = (error: Error): void => outdated.abort(error);
    return this.#track(AbortSignal.any([outdated.signal, options.signal ?? outdated.signal]), async (signal) => {
      const { context } = this;
      refuseRemovedOptions(options);
      concurrencyOf(options);
      let worker: Worker | undefined;
      const opened = async (run: RunHandle): Promise<void> => {
        worker = await this.#start((await rowOf(context.store, run.id)).queue, { ...options, onOutdated }, signal);
      };
      try {
        const run = await produce(context, input, options, { own: true, signal, opened });
        await waitFor(context, run.id, Infinity, signal);
        const until = performance.now() + NOTICE_MS;
        while ((await context.store.deliveries.notices(run.key)) > 0 && performance.now() < until && !signal.aborted)
          await sleep(25);
        return run;
      } finally {
        await worker?.stop();
      }
    });
  }

  enqueue(input: Input, options: EnqueueOptions = {}): Promise<RunHandle> {
    return this.#track(options.signal, async (signal) => {
      refuseRemovedOptions(options);
      return produce(this.context, input, options, { own: false, signal });
    });
  }

  work(options: WorkOptions = {}): Promise<Worker> {
    return this.#track(options.signal, async (signal) => {
      refuseRemovedOptions(options);
      return this.#start(FLEET_QUEUE, options, signal);
    });
  }

  async run(id: string): Promise<RunHandle> {
    const { id: key } = await findRun(this.context.store, id);
    return new RunHandle(this.context, id, key);
  }

  async runs(most = 100): Promise<Status[]> {
    return (await this.context.store.progress.runs(checkCount(most, 1, 'most'))).map(briefStatus);
  }

  async hosts(most = 100): Promise<HostState[]> {
    return hostStates(this.context, checkCount(most, 1, 'most'));
  }

  pause(scope: Scope): Promise<Steered> {
    return this.context.controls.pause(scope);
  }

  resume(scope: Scope): Promise<Steered> {
    return this.context.controls.resume(scope);
  }

  async applyPolicy(policy: Policy | string, { run }: { run?: string } = {}): Promise<AppliedPolicy> {
    const { store, archive } = this.context;
    const loaded = await loadPolicy(policy);
    const warnings = loaded.archive ? await archive.check(loaded.archive.to, { begun: true, writesHere: false }) : [];
    const applied = await applyPolicy(store, loaded, run);
    return { ...applied, warnings: [...warnings, ...applied.warnings] };
  }

  async showPolicy({ host, run }: { host?: string; run?: string } = {}): Promise<PolicyValue[]> {
    const { store } = this.context;
    const fleet = (await store.fleet.controls()).policy;
    const own = run === undefined ? { policy: {}, options: {} } : await findRun(store, run);
    const rules = rulesOf(fleet, own);
    if (host !== undefined) {
      const { host: name, path } = splitTarget(host.replace(/^https?:\/\/|#.*/gi, ''));
      return rules.explain(hostPattern(host.includes('://') ? host : name).replace(/^\*/, 'any'), path);
    }
    const targetsOf = (policy: Policy, source: string): PolicyValue[] =>
      diffPolicies({}, { targets: redactPolicy(policy).targets }).map(({ key, after }) => ({
        key,
        value: after ?? null,
        source,
      }));
    return [...rules.explain(), ...targetsOf(own.policy, 'run'), ...targetsOf(fleet, 'fleet')];
  }

  async export(runs: string, options: ExportOptions = {}): Promise<number> {
    const { store, env, log } = this.context;
    const { onWarning = (message: string): void => log.warn({ run_id: runs }, message) } = options;
    const all = { ...options, onWarning, env };
    return exportRuns(await runsToExport(store, runs, all), all);
  }

  async prune(options: Parameters<Steadfetch['prune']>[0]): ReturnType<Steadfetch['prune']> {
    const { olderThanSeconds, pattern, archive, dryRun } = options;
    const onlyArchive = archive && olderThanSeconds === undefined && pattern === undefined;
    if (!onlyArchive && !((olderThanSeconds as number) >= 0))
      throw new UsageError(`olderThanSeconds is ${olderThanSeconds}; give 0 or more`);
    const pruned =
      olderThanSeconds === undefined
        ? { runs: [], urls: 0 }
        : await pruneRuns(this.context, { ...options, olderThanSeconds });
    return archive ? { ...pruned, files: await pruneArchive(this.context, dryRun) } : pruned;
  }

  close(drainSeconds?: number): Promise<void> {
    const stopping = [...this.#workers].map((worker) => worker.stop(drainSeconds));
    this.context.beginClosing();
    this.#closed ??= Promise.allSettled([...stopping, ...this.#calls])
      .then(() => Promise.allSettled([...this.#workers].map((worker) => worker.stop())))
      .then(() => this.#ownQueue?.then((queue) => this.context.store.singles.expireQueue(queue)).catch(() => {}))
      .then(() => this.context.close());
    return this.#closed;
  }

  #openOwnQueue(): Promise<string> {
    // It is named as a `fetch`'s queue is, so that `prune` finds it if this process is killed. No run has so high an id.
    const queue = `steadfetch-run-${randomInt(2 ** 31, 2 ** 47)}`;
    this.#ownQueue ??= this.#start(queue, {}, this.context.closing).then(
      () => queue,
      (error: unknown) => {
        this.#ownQueue = undefined;
        throw error;
      },
    );
    return this.#ownQueue;
  }

  async #track<T>(given: AbortSignal | undefined, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const signal = given ? AbortSignal.any([given, this.context.closing]) : this.context.closing;
    signal.throwIfAborted();
    const running = call(signal);
    this.#calls.add(running);
    return running.finally(() => this.#calls.delete(running));
  }

  async #start(queue: string, options: WorkOptions, signal: AbortSignal): Promise<Worker> {
    const started = await startWorker(this.context, queue, options, (input, more) =>
      this.enqueue(input, { hooks: options.hooks, ...more }),
    );
    const stop = (): Promise<void> => worker.stop();
    const worker: Worker = {
      get health() {
        return started.health;
      },
      stop: async (drainSeconds = 25) => {
        await started.stop(drainSeconds * 1000);
        signal.removeEventListener('abort', stop);
        this.#workers.delete(worker);
      },
    };
    this.#workers.add(worker);
    signal.addEventListener('abort', stop);
    if (signal.aborted) void stop();
    return worker;
  }
}
