import type { Answer, Block, Ending, Layer, Reason, Wait } from '@steadfetch/core';
import type { Hint } from './hints.ts';

/** What came of trying to get a page. `classify` gives the first two kinds, and `decide` takes them all. `rejected` is a page that was read and found wrong. */
export type Outcome<Page = Answer> = Success<Page> | (Fault & { rejected?: Page }) | NotSent | Known<Page>;

/** `page` is the answer at first. Once the answer has been read, it is what will be stored. */
export interface Success<Page = Answer> {
  type: 'success';
  page: Page;
}

/** The result is known without a request, as where the page's copy is within `max_age_seconds`. */
export interface Known<Page> {
  type: 'known';
  page: Page;
}

/** A request was sent, and did not give the page. */
export interface Fault {
  type: 'fault';
  remedy: Remedy;
  layer: Layer | null;
  error: string;
  /** What the target answered, or a proxy in its place. */
  answer: Answer | null;
  /** The status by which the target's answer is handled. It is 429 for a 403 that reports a rate limit. */
  treatedAs: number | null;
  /** The target may have acted on the request. */
  mayHaveArrived: boolean;
  hint: Hint | null;
  /** The wait that was drawn. It is the URL's, or after a refusal the whole host's or route's. */
  waitMs: number;
  /**
   * What it means for the host's breaker and pace. A `refusal` asks us to slow down. An `own_failure` is a time-out or a
   * 403, which a run with other settings may not meet, so it holds back only its own run.
   */
  host: 'healthy' | 'failure' | 'own_failure' | 'refusal' | null;
  /** What it means for the run's own breaker on that host, which counts failed expectations and refused credentials. */
  run: 'failure' | null;
  /** What it means for the health of the proxy or API that carried the request. */
  exit: 'answered' | 'suspect' | 'down' | 'stopped' | 'limited' | null;
}

/** What could mend a fault. */
export type Remedy =
  /** Nothing could, so the URL fails. */
  | { type: 'stop'; reason: Reason }
  /** One more attempt is worth making. If that fails too, the URL fails with `reason`. */
  | { type: 'once'; reason: Reason }
  /** The URL backs off, and is tried again. */
  | { type: 'retry' }
  /** The whole host waits, and then the URL is tried again. */
  | { type: 'wait' }
  /** The route is at fault, so the URL is tried again at once and uses up no attempt. */
  | { type: 'free' }
  /** This worker is at fault, so the URL goes back to the ledger as if it had not been tried. */
  | { type: 'hand_back' };

/** Something prevented the request. */
export type NotSent =
  /** This worker is stopping, or the run is no longer its to work on. */
  | { type: 'hand_back' }
  /** The host cannot take the URL now. `window` is how many of its URLs should be jobs, where the gate has said. */
  | { type: 'wait'; host: string; wait: Wait | null; window: number | null }
  /** The URL is not to be requested, as when robots.txt disallows it. */
  | { type: 'skip'; ending: Ending }
  /** The URL cannot be requested again, as when its deadline has passed. */
  | { type: 'fail'; ending: Ending }
  /** None of the host's URLs that begin with `prefix` can be had, as when its certificate is bad. */
  | { type: 'fail_host'; host: string; prefix: string; ending: Ending }
  /** The host has been down for `give_up_seconds`. `breaker` is the scope of the breaker that is open. */
  | { type: 'host_down'; host: string; breaker: string; onGiveUp: 'fail' | 'block'; layer: Layer | null; error: string }
  /** No URL of the run can go on until an operator acts, as when a variable is missing. */
  | { type: 'block'; block: Block }
  /** The URL's session cannot go on. */
  | { type: 'session_over'; why: string; layer: Layer | null };

export const HAND_BACK: NotSent = { type: 'hand_back' };
