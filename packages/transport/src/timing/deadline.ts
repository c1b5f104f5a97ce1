import type { Timeouts } from '@steadfetch/core';
import { listeningMs } from './clock.ts';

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
  #pauses = 0;
  #pausedAt = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(timeouts: Timeouts) {
    this.#timeouts = timeouts;
    this.#totalEnd = listeningMs() + timeouts.total_seconds * 1000;
  }

  begin(phase: 'connect_seconds' | 'read_seconds'): void {
    this.#phase = phase;
    this.progress();
    this.#arm();
  }

  /** Something arrived, so the phase's time starts again. */
  progress(): void {
    this.#phaseEnd = listeningMs() + this.#timeouts[this.#phase] * 1000;
  }

  /** The whole time is allowed again, as it is for each step in a browser. */
  renew(): void {
    this.#totalEnd = (this.#pauses > 0 ? this.#pausedAt : listeningMs()) + this.#timeouts.total_seconds * 1000;
  }

  /** Adds to `total_seconds`, but never so that more than all of it is left: a fast start must not pay for a slow rest. */
  extend(ms: number): void {
    if (this.#pauses > 0) this.#totalEnd += ms;
    else this.#totalEnd = Math.min(this.#totalEnd + ms, listeningMs() + this.#timeouts.total_seconds * 1000);
  }

  /** No time-out runs until each `pause` has had its `resume`. It is for waits that are ours and not the host's. */
  pause(): void {
    if (this.#pauses++ === 0) this.#pausedAt = listeningMs();
  }

  resume(): void {
    if (--this.#pauses > 0) return;
    this.#totalEnd += listeningMs() - this.#pausedAt;
    if (this.#timer) this.begin(this.#phase);
  }

  /** No time-out runs until `wait` settles. */
  pauseFor<T>(wait: Promise<T>): Promise<T> {
    this.pause();
    return wait.finally(() => this.resume());
  }

  /** Settles as `work` does, but rejects as soon as the request is stopped. */
  race<T>(work: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.onStop = reject;
      work.then(resolve, reject);
      if (this.stopped) reject();
    });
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

  get leftMs(): number {
    return Math.min(this.#phaseEnd, this.#totalEnd) - listeningMs();
  }

  /** The limit that was reached, with the key that changes it. */
  get limit(): string {
    const cause = this.stopped;
    return cause && cause !== 'cancelled' ? `${this.#timeouts[cause]} s (timeouts.${cause})` : 'its time';
  }

  #arm(): void {
    clearTimeout(this.#timer);
    const left = this.leftMs;
    // After a stall, timers run before sockets are read. An answer that is already here gets its turn first.
    this.#timer = setTimeout(() => setImmediate(() => this.#check()), Math.min(Math.ceil(left), LONGEST_TIMER_MS));
  }

  #check(): void {
    if (!this.#timer || this.#pauses > 0) return;
    const now = listeningMs();
    if (now >= this.#totalEnd) this.stop('total_seconds');
    else if (now >= this.#phaseEnd) this.stop(this.#phase);
    else this.#arm();
  }
}
