import { setTimeout as sleep } from 'node:timers/promises';
import { ARCHIVE_SERVICE, ArchiveError, type Log, Outage, ServiceError } from '@steadfetch/core';
import type { ControlsCache } from './controls.ts';

/** With the outage's own wait, a faulty archive is tried once a second. */
const EXTRA_WAIT_MS = 750;

/** Follows whether each run's archive works for this process. Runs may have different ones, so none waits for another's. */
export class ArchiveOutages {
  readonly #byRun = new Map<number, Outage>();

  constructor(
    private readonly log: Log,
    private readonly controls: ControlsCache,
  ) {}

  of(run: number): Outage {
    const outage = this.#byRun.get(run) ?? new Outage(ARCHIVE_SERVICE, this.log);
    this.#byRun.set(run, outage);
    return outage;
  }

  /** The cause of each outage, by run id. Runs that have ended are forgotten. */
  report(): Record<number, string> {
    const causes: Record<number, string> = {};
    for (const [run, outage] of this.#byRun) {
      const report = outage.report();
      if (!this.controls.peek(run)) this.#byRun.delete(run);
      else if (report) causes[run] = report.cause;
    }
    return causes;
  }

  /** Repeats `action` while it throws `ArchiveError` and is still `wanted`. */
  retry<T>(run: number, action: () => Promise<T>, wanted: () => boolean, signal: AbortSignal): Promise<T> {
    const outage = this.of(run);
    return outage.retryUntilAvailable(async () => {
      try {
        return await action();
      } catch (error) {
        if (!(error instanceof ArchiveError) || signal.aborted) throw error;
        outage.failed(error);
        if (wanted()) await sleep(EXTRA_WAIT_MS);
        throw wanted() && !signal.aborted ? new ServiceError(error.message) : error;
      }
    }, signal);
  }
}
