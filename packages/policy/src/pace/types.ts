/** What has been learnt about a host. Plain JSON: the gate reads `rate` and `concurrency`, and keeps the rest as it is. */
export interface Pace {
  /** Requests a second, evenly spaced. */
  rate: number | null;
  concurrency: number | null;
}

/** A refusal of a request that was admitted after the last incident began. */
export interface Incident {
  hintSeconds: number | null;
  pauseSeconds: number;
  /** Requests in flight when the refused one was admitted, itself included. */
  inFlight: number;
  /** How often the same URL was refused before. */
  refusals: number;
}

/** What the gate counted since its last sample of a host. */
export interface Sample {
  /** From the first permit after the last sample until now. */
  seconds: number;
  /** From the last sample to that first permit: a pause, or the time between two runs. */
  idleSeconds: number;
  /** Permits given. */
  sent: number;
  /** Answers that were not refusals, late answers to earlier requests included. */
  accepted: number;
  /** Refusals of requests that were already in flight when the last incident began. */
  refused: number;
  /** The most requests in flight at once. */
  peak: number;
  /** A moving average over accepted answers; 0 before the first. */
  latencySeconds: number;
  /** The configured limits. */
  ceiling: { rate: number | null; concurrency: number };
  incident: Incident | null;
}
