/** The problems that a policy may accept, which makes them warnings. */
export const ACCEPTABLE_PROBLEMS = ['max_depth', 'broken_chain', 'sitemap', 'nothing_fetched'] as const;
type AcceptableCode = (typeof ACCEPTABLE_PROBLEMS)[number];
export type ProblemCode = AcceptableCode | 'require';

/** A way in which a run is not what was asked for. */
export interface RunProblem {
  code: ProblemCode;
  /** What is missing, and the way on. */
  message: string;
}

/** A number from 0 to 100, or text such as `95%`. */
export type Percentage = number | string;

/** A policy's `require`. */
export interface Requirements {
  /** The least share of the URLs that must succeed. */
  ok?: Percentage;
  /** For each field, the least share of the pages, or of the items, that must have a value. */
  filled?: Record<string, Percentage>;
  /** How far the number of `ok` pages, or of a field's values, may fall against the run's baseline. */
  max_drop?: Percentage;
  accept?: AcceptableCode[];
}

export const DEFAULT_MAX_DROP = 50;

/** The counts of the latest earlier run with no problem. A run keeps its own copy, so that `prune` changes no verdict. */
export interface Baseline {
  run: string;
  ok: number;
  /** The number of values of each field. */
  values: Record<string, number>;
}
