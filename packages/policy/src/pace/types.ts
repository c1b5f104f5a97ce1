/** What has been learnt about a host. The gate obeys the first three fields, and stores all of it as JSON. */
export interface Pace {
  /** Requests a second, evenly spaced. */
  rate: number | null;
  concurrency: number | null;
  /** This many requests may go together with the first one after a pause, despite `rate`. Configured limits still hold. */
  burst: number;
  estimate: Estimate;
  streak: Streak | null;
}

/** Where the host's limit is thought to lie, and how far the search above it has come. */
export interface Estimate {
  /** Requests a second. */
  limit: number;
  /** The most requests in flight, while the refusals are put down to that and not to the rate. */
  slots: number | null;
  /** Whether `limit` rests on one incident alone. */
  guessed: boolean;
  /** Seconds of use in which the rate about doubles. */
  doublingSeconds: number;
  /** Use since the last incident, in units of `doublingSeconds`. */
  progress: number;
  /** The time spent sending requests since the last incident. */
  calmSeconds: number;
  /** Accepted answers and the seconds that they took, pauses included. Older ones count for less. */
  tally: { accepted: number; seconds: number };
  /** The most requests in flight that drew no refusal since the last incident. */
  safePeak: number;
  /** The last sample's peak, whose answers may not all be in. */
  lastPeak: number;
}

/** The incidents in a row since the host last worked. */
export interface Streak {
  incidents: number;
  /** The time from the first of them to the latest. */
  seconds: number;
  /** The latest one's `refusals`. */
  refusals: number;
  /** Whether the latest one was a retry with nothing in flight before it, so that whatever is accepted next was sent later. */
  retriedAlone: boolean;
  /** It is `host` once a second URL is refused after a pause, and `page` once another is accepted while the retry is not. */
  fault: 'unknown' | 'host' | 'page';
  /** The estimate to go back to if the fault is a page's. */
  before: Estimate | null;
}

/** A refusal that is news, because its request was sent after the last incident and not already in flight then. */
export interface Incident {
  hintSeconds: number | null;
  /** It was a 503, whose hint may tell the length of an outage and not of a limit's window. */
  unavailable?: boolean;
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
