import type { Json, RouteType } from './records.ts';
import type { Target } from './settings.ts';

export interface Advice {
  /** Null where it is about the whole run. */
  target_host: string | null;
  text: string;
  /** Keys of a target; null where the cure lies outside the policy. */
  policy: Target | null;
  /** The same, as lines of a policy file. */
  yaml: string | null;
}

/** What a run's attempts came to. Rates run from 0 to 1, and lists cover the 100 busiest hosts. */
export interface Report {
  run_id: string;
  total: number;
  /** How many URLs the rates, latencies and recovery were counted over; null where that is all of them. */
  sampled_urls: number | null;
  requests: number;
  success_rate: number;
  retries_per_success: number;
  proxy_bytes_per_success: number;
  bytes: number;
  cost: number;
  sessions: number;
  session_interruption_rate: number;
  status_rates: ({ target_host: string; request_class: string; requests: number } & Record<403 | 407 | 429, number>)[];
  latency_ms: { route_type: RouteType; requests: number; p50: number; p95: number }[];
  recovery: { target_host: string; attempt: number; tried: number; recovered: number }[];
  by_host: { target_host: string; requests: number; bytes: number; cost: number }[];
  by_route: { route: string; requests: number; bytes: number; cost: number }[];
  /** The ten commonest shapes of the run's URLs. */
  url_patterns: UrlPattern[];
  advice: Advice[];
  /** The run's whole policy with all the advice merged in, as YAML that holds no credential. */
  advised_policy: string | null;
}

export interface HostState {
  host: string;
  /** URLs pending, over all runs. */
  backlog: number;
  in_flight: number;
  breaker: 'closed' | 'open';
  /** The failure that keeps the breaker open, and when the next probe may go. */
  breaker_error: string | null;
  probe_at: string | null;
  /** No run may fetch from it, because an operator or every run's policy has paused it. */
  paused: boolean;
  /** The end of a pause that the host asked for. */
  paused_until: string | null;
  /** The strictest of its active runs' limits. */
  max_concurrency: number;
  max_rate: number | null;
  learnt_concurrency: number | null;
  /** The rate that its refusals showed it to allow. The pace in force rises above that from time to time, to test it. */
  learnt_rate: number | null;
  /** The target whose limits it shares with other hosts. */
  shared_with: string | null;
  /** The names under which an operator has paused it, such as `*.example.com`. Only those names lift the pauses. */
  paused_as: string[];
  paused_by_policy: boolean;
  /** Those of `runs` whose policy pauses it. The others go on. */
  paused_in: string[];
  /** From its robots.txt, where that is obeyed. */
  crawl_delay_seconds: number | null;
  /** The runs that have URLs pending there. */
  runs: string[];
}

export interface PolicyValue {
  key: string;
  value: Json;
  source: string;
}

export interface AppliedPolicy {
  changes: { key: string; before: Json | undefined; after: Json | undefined }[];
  warnings: string[];
}

/** A pattern for --exclude, and how many of a run's URLs it matches. */
export interface UrlPattern {
  pattern: string;
  urls: number;
}
