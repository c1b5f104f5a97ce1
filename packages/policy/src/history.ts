/** What a URL's earlier attempts leave for the next. It starts empty, and again after `retry`. */
export interface History {
  /** Attempts that counted. */
  tries?: number;
  /** The run's clock at the first of them. */
  firstAt?: number;
  lastWaitMs?: number;
  /** The exit of the last attempt, and whether the next must leave it. */
  exit?: string;
  leave?: boolean;
  /** The next attempt goes on a new connection. */
  fresh?: boolean;
  /** How often the host said "slow down". */
  refusals?: number;
  /** The one further attempt that `rotate_on` or an unknown name allows has been used. */
  secondChance?: boolean;
  /** An exit that could not reach the target. */
  noTarget?: string;
  /** Exits that hung up or stayed silent. They are blamed if another exit gets an answer. */
  suspects?: string[];
}
