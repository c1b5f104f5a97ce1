import type { Context } from '@steadfetch/admin';
import {
  chosenLinks,
  type ExtractRequest,
  exportRuns,
  extractRun,
  normalised,
  omissionsOf,
  reportOf,
  rowOf,
  sampleRun,
  statusOf,
  waitFor,
} from '@steadfetch/admin';
import { loadPolicy } from '@steadfetch/config';
import type { Extraction } from '@steadfetch/core';
import { type Evidence, RESULT_STATES, type Result, type ResultState, type Status } from '@steadfetch/core';
import { checkChoice, checkCount } from '@steadfetch/producer';
import type {
  ExportOptions,
  ExtractOptions,
  FailureGroup,
  Filter,
  Intake,
  LeftOutLink,
  Link,
  Report,
  Run,
  Steered,
  WaitOptions,
} from './api.ts';
import { refuseRemovedOptions } from './removed-options.ts';

export class RunHandle implements Run {
  intake: Intake | null = null;
  readonly #context: Context;

  /** `key` is the ledger's own number for the run. */
  constructor(
    context: Context,
    readonly id: string,
    readonly key: number,
  ) {
    this.#context = context;
  }

  status(): Promise<Status> {
    return statusOf(this.#context.store, this.id);
  }

  async wait({ stallTimeout = 300, signal }: WaitOptions = {}): Promise<Status> {
    await waitFor(
      this.#context,
      this.id,
      stallTimeout * 1000,
      signal ? AbortSignal.any([signal, this.#context.closing]) : this.#context.closing,
    );
    return this.status();
  }

  results(options: { state?: ResultState; bodies?: boolean } = {}): AsyncIterable<Result> {
    checkChoice(options.state, RESULT_STATES, 'state');
    return this.#context.store.results.all(this.key, options);
  }

  evidence(options: { url?: string; host?: string; last?: number } = {}): AsyncIterable<Evidence> {
    checkCount(options.last, 1, 'last');
    return this.#context.store.results.evidence(this.key, normalised(options));
  }

  export(options: ExportOptions = {}): Promise<number> {
    const { store, env, log } = this.#context;
    const { onWarning = (message: string): void => log.warn({ run_id: this.id }, message) } = options;
    const all = { ...options, onWarning, env };
    return exportRuns([{ store, id: this.key, name: this.id }], all);
  }

  links(options?: { broken?: boolean }): AsyncIterable<Link>;
  links(options: { leftOut: true }): AsyncIterable<LeftOutLink>;
  links(options: { broken?: boolean; leftOut?: boolean } = {}): AsyncIterable<Link | LeftOutLink> {
    return chosenLinks(this.#context.store, this.id, options);
  }

  async warnings(): Promise<string[]> {
    return omissionsOf(this.#context.store, await rowOf(this.#context.store, this.id));
  }

  async extract(options: ExtractOptions = {}): Promise<Extraction> {
    return extractRun(await this.#extractRequest(options), options.onProgress);
  }

  async sample(count: number, options: ExtractOptions = {}): Promise<Result[]> {
    return sampleRun(await this.#extractRequest(options), checkCount(count, 1, 'count'));
  }

  async #extractRequest(options: ExtractOptions): Promise<ExtractRequest> {
    refuseRemovedOptions(options);
    const { policy, hooks, signal, onWarning } = options;
    const { store, closing, log } = this.#context;
    return {
      store,
      name: this.id,
      onWarning: onWarning ?? ((message) => log.warn({ run_id: this.id }, message)),
      policy: policy === undefined ? undefined : await loadPolicy(policy),
      hooks,
      signal: signal ? AbortSignal.any([signal, closing]) : closing,
    };
  }

  failures(most = 20): Promise<FailureGroup[]> {
    return this.#context.store.progress.failures(this.key, most);
  }

  report({ sample }: { sample?: number } = {}): Promise<Report> {
    return reportOf(this.#context, this.id, sample);
  }

  retry(filter: Filter = {}): Promise<{ retried: number; redelivered: number }> {
    return this.#context.controls.retry(this.key, filter);
  }

  pause(): Promise<Steered> {
    return this.#context.controls.pause({ run: this.id });
  }

  resume(): Promise<Steered> {
    return this.#context.controls.resume({ run: this.id });
  }

  cancel({ host }: { host?: string } = {}): Promise<number> {
    return this.#context.controls.cancel(this.id, host);
  }
}
