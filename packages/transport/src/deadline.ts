import type { Timeouts } from '@steadfetch/core';

export type StopCause = 'connect_seconds' | 'read_seconds' | 'total_seconds' | 'cancelled';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The three time-outs of one request on one timer, which is moved only when it fires early. */
export class Deadline {
  stopped: StopCause | null = null;
  /** Set by whatever the request is waiting for. */
  onStop: (() => void) | null = null;
  readonly #timeouts: Timeouts;
  #phase: 'connect_seconds' | 'read_seconds' = 'connect_seconds';
  #phaseEnd = 0;
  #totalEnd: number;
  #excuses = 0;
  #excusedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(timeouts: Timeouts) {
    this.#timeouts = timeouts;
    this.#totalEnd = performance.now() + timeouts.total_seconds * 1000;
  }

  begin(phase: 'connect_seconds' | 'read_seconds'): void {
    this.#phase = phase;
    this.progress();
    this.#arm();
  }

  /** Something arrived, so the phase's time starts again. */
  progress(): void {
    this.#phaseEnd = performance.now() + this.#timeouts[this.#phase] * 1000;
  }

  /** No time-out runs until `wait` settles. */
  async excuse(wait: Promise<void>): Promise<void> {
    if (this.#excuses++ === 0) this.#excusedAt = performance.now();
    await wait;
    if (--this.#excuses > 0) return;
    this.#totalEnd += performance.now() - this.#excusedAt;
    if (this.#timer) this.begin(this.#phase);
  }

  stop(cause: StopCause): void {
    if (this.stopped) return;
    this.stopped = cause;
    this.clear();
    this.onStop?.();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  /** The limit that was reached, with the key that changes it. */
  get limit(): string {
    const cause = this.stopped;
    return cause && cause !== 'cancelled' ? `${this.#timeouts[cause]} s (timeouts.${cause})` : 'its time';
  }

  #arm(): void {
    clearTimeout(this.#timer);
    const left = Math.min(this.#phaseEnd, this.#totalEnd) - performance.now();
    // After a stall, timers run before sockets are read. An answer that is already here gets its turn first.
    this.#timer = setTimeout(() => setImmediate(() => this.#check()), Math.min(Math.ceil(left), LONGEST_TIMER_MS));
  }

  #check(): void {
    if (!this.#timer || this.#excuses > 0) return;
    const now = performance.now();
    if (now >= this.#totalEnd) this.stop('total_seconds');
    else if (now >= this.#phaseEnd) this.stop(this.#phase);
    else this.#arm();
  }
}
