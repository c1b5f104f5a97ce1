import type { Baseline } from './problems.ts';
import type { CrawlOptions } from './run-options.ts';

/** A run's settings other than its policy. */
export interface RunOptions extends Omit<CrawlOptions, 'since'> {
  /** The earlier run. It is null where `sincePattern` matched none. */
  since?: string | null;
  sincePattern?: string | null;
  /** What `require.max_drop` is measured against. */
  baseline?: Baseline | null;
  /** `--allow-private`, which outlasts a change of policy. */
  allowPrivate?: boolean;
  /** Which of `PROXY_URL` and `STICKY_PROXY_URL` were set when URLs were added. Every worker must then have it. */
  proxy?: boolean;
  stickyProxy?: boolean;
  /** `HTTPS_PROXY` or `HTTP_PROXY` was set when URLs were added. */
  standardProxy?: boolean;
  /** Some of its records name a route of their own, so one host's URLs may take several. */
  mixedRoutes?: boolean;
  /** It is one page for a caller that waits, and must leave nothing behind. */
  single?: boolean;
}

export interface Rejection {
  /** Where the record stands, such as `urls.csv:12`. */
  place: string;
  why: string;
  text: string;
}

/** What became of one input. */
export interface Intake {
  added: number;
  duplicates: number;
  rejected: number;
  /** How many of its records take each route. */
  routes: Record<string, number>;
}

/** What is paused or resumed: exactly one of these. */
export type Scope = { run: string } | { host: string } | { route: string } | { all: true };

export interface Steered {
  /** False where it was so already, or where a run's budget blocked it again at once. */
  changed: boolean;
  /** The runs that changed state. */
  runs: string[];
  /** What still holds work back after a resume, such as a budget or a wider pause. It is absent if nothing does. */
  obstacles?: string[];
}
