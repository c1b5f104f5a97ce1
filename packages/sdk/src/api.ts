import type {
  AppliedPolicy,
  ConnectOptions,
  CrawlOptions,
  Evidence,
  ExportOptions,
  Extraction,
  FailureGroup,
  Filter,
  HostState,
  Intake,
  Layer,
  LeftOutLink,
  Link,
  ListOptions,
  Policy,
  PolicyValue,
  Rejection,
  Report,
  Result,
  ResultState,
  Scope,
  Status,
  Steered,
  UrlRecord,
} from '@steadfetch/core';

export type {
  AppliedPolicy,
  ConnectOptions,
  CrawlOptions,
  ExportOptions,
  FailureGroup,
  Filter,
  HostState,
  Intake,
  LeftOutLink,
  Link,
  ListOptions,
  PolicyValue,
  Rejection,
  Report,
  Scope,
  Steered,
};

/** Inputs as the command line takes them: files, URLs, `sitemap:URL`, or `-` for stdin. */
export interface Files extends ListOptions {
  files: string[];
}

/** URLs, records and `sitemap:URL`s; or files; or null to go on with a run and add nothing. */
export type Input = Iterable<string | UrlRecord> | AsyncIterable<string | UrlRecord> | Files | null;

export interface EnqueueOptions extends CrawlOptions, Pick<Hooks, 'hooks'> {
  /** The run's id. An existing run is added to; the default is a new id. */
  run?: string;
  /** A policy, or the path of its file. It replaces the run's; leave it out to keep that. */
  policy?: Policy | string;
  allowPrivate?: boolean;
  /** Stops the call, which stores what is in flight and rejects with the signal's reason. The run can be resumed. */
  signal?: AbortSignal;
  /** Told of each bad record. The others go on. */
  onRejected?(rejection: Rejection): void;
  /** Told of what is valid but probably not meant. The default logs it. */
  onWarning?(message: string): void;
  /** Called when the run exists, before any URL is added. */
  onOpen?(run: Run): void;
  /** Called when the whole input is in the ledger. */
  onAdded?(intake: Intake): void;
}

export interface Hooks {
  /**
   * The functions that a policy names, as in `parser: NAME`, or the path of a module that exports them. A module's
   * parsers run on threads. Functions that are given here run on the caller's thread, and must not block it.
   */
  hooks?: Record<string, unknown> | string;
}

export interface ExtractOptions extends Hooks {
  /** A policy, or the path of its file. Its keys that read a page replace the run's, and its other keys are ignored. */
  policy?: Policy | string;
  /** Stops the call, which rejects with the signal's reason. What has been stored by then stays. */
  signal?: AbortSignal;
  /** Told how many of the run's URLs have been gone through. */
  onProgress?(urls: number): void;
  /** Told how the run's policy has changed. The default is the log. */
  onWarning?(message: string): void;
}

export interface WorkOptions extends Hooks {
  /** The most URLs in hand at once, over all hosts. The default is 2,048. */
  concurrency?: number;
  /** Stops the worker, as `stop()` does. */
  signal?: AbortSignal;
  /** Told that the worker has stopped by itself, because another release has upgraded the database. The default logs it. */
  onOutdated?(error: Error): void;
  /** Told of each attempt, for metrics. */
  onAttempt?(attempt: {
    decision: Evidence['decision'];
    layer: Layer | null;
    status: number | null;
    durationMs: number;
    bytes: number;
  }): void;
}

export interface FetchOptions extends EnqueueOptions, WorkOptions {}

export interface GetOptions extends Pick<EnqueueOptions, 'allowPrivate'> {
  /** A policy, or the path of its file. It applies together with the fleet's. */
  policy?: Policy | string;
  /** After this long (60, and 3,000 at most) the URL is cancelled, and the call rejects with `TimeoutError`. */
  timeoutSeconds?: number;
  /** Cancels the URL. The call rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Worker {
  /** URLs in hand, and whether Postgres and Redis both answer. */
  readonly health: { busy: number; healthy: boolean };
  /** Finishes what is in flight, and hands back what is not done after `drainSeconds` (25). */
  stop(drainSeconds?: number): Promise<void>;
}

export interface WaitOptions {
  /** Gives up after this many seconds with no live worker (300). The status then still says `running`. */
  stallTimeout?: number;
  signal?: AbortSignal;
}

export interface Run {
  readonly id: string;
  /** What became of the input, where this object came from `fetch` or `enqueue`. */
  readonly intake: Intake | null;
  status(): Promise<Status>;
  /** Resolves when the run is no longer `running`. */
  wait(options?: WaitOptions): Promise<Status>;
  /** One result for each URL, in input order, in flat memory. */
  results(options?: { state?: ResultState; bodies?: boolean }): AsyncIterable<Result>;
  /** One record for each attempt, oldest first. */
  evidence(options?: { url?: string; host?: string; last?: number }): AsyncIterable<Evidence>;
  /** Writes the results as JSON Lines or CSV, and returns how many. */
  export(options?: ExportOptions): Promise<number>;
  /** One row for each page and link of a run with `checkLinks`, in flat memory. `broken` keeps those that failed. */
  links(options?: { broken?: boolean }): AsyncIterable<Link>;
  /** One row for each page and link that a crawl did not follow, with the reason. */
  links(options: { leftOut: true }): AsyncIterable<LeftOutLink>;
  /** What the run has left out or taken by mistake, in words: caps, broken chains, many redirects to one path, idle rules. */
  warnings(): Promise<string[]>;
  /** Works out `data` and `expect` again from the stored bodies, and sends no request. */
  extract(options?: ExtractOptions): Promise<Extraction>;
  /** The first results as `extract` would leave them, without their bodies. Nothing is changed. */
  sample(count: number, options?: ExtractOptions): Promise<Result[]>;
  /** The largest groups of URLs that did not succeed. */
  failures(most?: number): Promise<FailureGroup[]>;
  /** Outcome metrics and advice. A run of more than `sample` URLs (50,000) is judged by that many. */
  report(options?: { sample?: number }): Promise<Report>;
  /** Gives failed URLs a fresh budget, and sends again what could not be delivered. */
  retry(filter?: Filter): Promise<{ retried: number; redelivered: number }>;
  pause(): Promise<Steered>;
  resume(): Promise<Steered>;
  /** Skips the pending URLs, or one host's, and returns how many. */
  cancel(options?: { host?: string }): Promise<number>;
}

export interface Steadfetch {
  /** Fetches one page in this process, under its host's limits, and resolves to its result, `ok` or not. It leaves no run. */
  get(url: string | UrlRecord, options?: GetOptions): Promise<Result>;
  /** Adds URLs to a run and works on it in this process, alone. Resolves when the run is no longer `running`. */
  fetch(input: Input, options?: FetchOptions): Promise<Run>;
  /** Adds URLs to a run for the fleet's workers. Resolves when they are in the ledger. */
  enqueue(input: Input, options?: EnqueueOptions): Promise<Run>;
  /** Starts one of the fleet's workers in this process. */
  work(options?: WorkOptions): Promise<Worker>;
  /** An existing run. Rejects with `NotFoundError` if there is none. */
  run(id: string): Promise<Run>;
  /** Unfinished runs, then the newest; 100 by default. Their `waiting` is left empty. */
  runs(most?: number): Promise<Status[]>;
  /** The hosts with the most URLs pending, then those of which something was learnt; 100 by default. */
  hosts(most?: number): Promise<HostState[]>;
  pause(scope: Scope): Promise<Steered>;
  resume(scope: Scope): Promise<Steered>;
  /** Replaces the fleet's policy, or one run's. */
  applyPolicy(policy: Policy | string, options?: { run?: string }): Promise<AppliedPolicy>;
  /** Each value in force, and where it comes from. With no host, also every target's own values. */
  showPolicy(options?: { host?: string; run?: string }): Promise<PolicyValue[]>;
  /** Exports one run, or for a pattern such as `shop-*` each matching run that is done with no problem, oldest first. */
  export(runs: string, options?: ExportOptions): Promise<number>;
  /** Removes runs that finished more than `olderThanSeconds` ago. A `pattern` such as `shop-*` spares all others. */
  prune(options: {
    pattern?: string;
    olderThanSeconds?: number;
    /** Then removes this installation's archive files that no result needs, and lists them in `files`. It needs no age. */
    archive?: boolean;
    dryRun?: boolean;
  }): Promise<{ runs: string[]; urls: number; files?: string[] }>;
  /** Stops this object's workers and fetches, and closes its connections. `drainSeconds` is as for a worker's `stop`. */
  close(drainSeconds?: number): Promise<void>;
}
