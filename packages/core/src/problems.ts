/** The problems that a policy may accept, which makes them warnings. */
export const ACCEPTABLE_PROBLEMS = ['max_depth', 'broken_chain', 'sitemap', 'nothing_fetched'] as const;
export type ProblemCode = (typeof ACCEPTABLE_PROBLEMS)[number];

/** A way in which a run is not what was asked for. */
export interface RunProblem {
  code: ProblemCode;
  /** What is missing, and the way on. */
  message: string;
}

/** A policy's `require`. */
export interface Requirements {
  accept?: ProblemCode[];
}
