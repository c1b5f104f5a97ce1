import { setTimeout as sleep } from 'node:timers/promises';
import { ArchiveError, batched, FLEET_QUEUE, messageOf } from '@steadfetch/core';
import type { Runtime } from '../process/runtime.ts';
import { writeRecordedFile } from './archive-file.ts';
import { takeOwnRecord } from './own-records.ts';

/** Each commit says that a file is due until it is written, also when another worker has taken its records. */
const RECHECK_MS = 250;

interface Destination {
  run: number;
  name: string;
  archive: string;
}

/**
 * The upkeep that packs committed records into WARC files. A record leaves Postgres only after its file is in the archive,
 * so a crash leaves at worst a spare file. The ledger says when a file is due, and any worker of the run may write it.
 */
export class Archiver {
  readonly #due = new Set<number>();
  readonly #working = new Map<number, Promise<void>>();
  /** One file is in memory at a time, however many runs have one due. */
  readonly #inTurn = batched((files: Destination[]) => Promise.all(files.map((file) => this.#writeFile(file))), 1);

  constructor(private readonly runtime: Runtime) {}

  wake(runs: number[]): void {
    for (const run of runs) {
      this.#due.add(run);
      if (!this.#working.has(run)) this.#working.set(run, this.#work(run));
    }
  }

  /** Resolves when the files that are due have been written, or have failed once while the worker is stopping. */
  async finish(): Promise<void> {
    const { controls, queue } = this.runtime;
    // A `fetch` may be ending because its run was paused or cancelled a moment ago, and no worker comes after it.
    const own = controls.openRuns().filter((run) => run.queue === queue && run.rules.archive);
    if (queue !== FLEET_QUEUE) this.wake(own.map((run) => run.id));
    await Promise.all(this.#working.values());
  }

  async #work(run: number): Promise<void> {
    const { runtime } = this;
    const wanted = (): boolean => !runtime.draining;
    try {
      for (let hasWritten = false; this.#due.delete(run); ) {
        const wrote = await runtime.archiveOutages.retry(run, () => this.#nextFile(run), wanted, runtime.aborted);
        // A worker of the fleet that is stopping leaves the rest to the others.
        if (runtime.draining && runtime.queue === FLEET_QUEUE) break;
        if (wrote) this.#due.add(run);
        else if (!hasWritten && wanted()) await sleep(RECHECK_MS);
        hasWritten = wrote;
      }
    } catch (error) {
      if (wanted() && !runtime.aborted.aborted)
        runtime.log.error({ cause: messageOf(error) }, 'bodies could not be archived; they stay in Postgres');
    } finally {
      this.#working.delete(run);
    }
  }

  /** The destination is read each time, so that a new policy mends an outage. */
  async #nextFile(run: number): Promise<boolean> {
    const { runtime } = this;
    const destination = await runtime.withStore((store) => store.archiving.destination(run));
    if (!destination) return false;
    // A small file shows whether an outage is over, and costs Postgres nothing.
    if (runtime.archiveOutages.of(run).ongoing)
      await (await runtime.archives()).check(destination.archive, runtime.aborted);
    return this.#inTurn({ run, ...destination });
  }

  async #writeFile({ run, name, archive }: Destination): Promise<boolean> {
    const { runtime } = this;
    const waiting = await runtime.withStore((store) =>
      store.archiving.begin(run, runtime.id, (row) => takeOwnRecord(runtime, run, row)),
    );
    if (waiting.length === 0) return false;
    try {
      const records = waiting.map(({ record }) => record);
      const locations = await writeRecordedFile(runtime, { archive, run: name }, (archives, file) =>
        archives.write(file, records, runtime.aborted),
      );
      await runtime.withStore((store) => store.archiving.end(run, waiting, locations));
    } catch (error) {
      if (error instanceof ArchiveError) await runtime.withStore((store) => store.archiving.giveBack(run, runtime.id));
      throw error;
    }
    // If this fails, autovacuum does the same a little later.
    await runtime.store.archiving.vacuum().catch(() => {});
    return true;
  }
}
