import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** The exit code of a command that found a service unreachable. */
export const CANNOT_GO_ON = 3;

/** A span in which a worker could not act: it was frozen, or (with no end) killed. */
export interface Absence {
  worker: string;
  from: number;
  to: number;
}

export interface Command {
  name: string;
  child: ChildProcessWithoutNullStreams;
  ready: boolean;
  /** The exit code, or the signal. */
  ended: Promise<number | string>;
}

/** The product's processes in one trial, and one timeline of their logs and of what was done to them. */
export class Fleet {
  readonly timeline: string[] = [];
  readonly absences: Absence[] = [];
  readonly problems: string[] = [];
  readonly began = performance.now();
  notedAt = this.began;
  readonly #workers: Command[] = [];
  readonly #running = new Set<Command>();
  readonly #leaving: Promise<void>[] = [];
  #started = 0;
  #closed = false;

  constructor(
    private readonly cli: string,
    private readonly env: Record<string, string>,
  ) {
    process.on('exit', this.close);
  }

  note(text: string): void {
    this.notedAt = performance.now();
    this.timeline.push(`${this.when(this.notedAt).padStart(9)}  ${text}`);
  }

  readonly when = (time: number): string => `${((time - this.began) / 1000).toFixed(3)} s`;

  run(role: string, ...args: string[]): Command {
    if (this.#closed) throw new Error('the trial is over');
    const name = `${role}.${++this.#started}`;
    const child = spawn(process.execPath, [this.cli, ...args], { env: { ...this.env, CHAOS_WORKER: name } });
    const ended = new Promise<number | string>((resolve) => child.on('close', (code, by) => resolve(code ?? `${by}`)));
    const command: Command = { name, child, ready: false, ended };
    this.#running.add(command);
    child.stdin.on('error', () => {});
    for (const input of [child.stdout, child.stderr]) {
      readline.createInterface({ input }).on('line', (line) => {
        command.ready ||= line.includes('worker ready');
        this.note(`${name}  ${line}`);
      });
    }
    void ended.then((how) => {
      this.#running.delete(command);
      this.note(`${name} ended with ${how}`);
    });
    return command;
  }

  /** As under a supervisor, a worker that starts during an outage is started again. None may end by itself later. */
  startWorker(slot: number): void {
    if (this.#closed) return;
    const worker = this.run(`worker${slot}`, 'worker');
    this.#workers[slot] = worker;
    void worker.ended.then(async (how) => {
      if (this.#closed || this.#workers[slot] !== worker) return;
      if (worker.ready || how !== CANNOT_GO_ON) this.problems.push(`${worker.name} ended by itself, with ${how}`);
      await sleep(1000);
      if (this.#workers[slot] === worker) this.startWorker(slot);
    });
  }

  get ready(): boolean {
    return this.#workers.every((worker) => worker.ready);
  }

  terminate(slot: number): void {
    const { name, child, ready, ended } = this.#vacate(slot);
    child.kill('SIGTERM');
    const check = (how: number | string): void => {
      if (ready && how !== 0) this.problems.push(`${name} ended with ${how} after SIGTERM`);
    };
    this.#leaving.push(ended.then(check));
  }

  kill(slot: number): void {
    const { name, child } = this.#vacate(slot);
    this.absences.push({ worker: name, from: performance.now(), to: Infinity });
    child.kill('SIGKILL');
  }

  async freeze(slot: number, ms: number): Promise<void> {
    const { name, child } = this.#workers[slot] as Command;
    const absence = { worker: name, from: performance.now(), to: Infinity };
    this.absences.push(absence);
    child.kill('SIGSTOP');
    await sleep(ms);
    child.kill('SIGCONT');
    absence.to = performance.now();
  }

  /** Ends the workers in good order, so that whatever they still had to write is written. */
  async drain(): Promise<void> {
    this.#workers.forEach((_, slot) => void this.terminate(slot));
    await Promise.all(this.#leaving);
  }

  readonly close = (): void => {
    this.#closed = true;
    process.off('exit', this.close);
    for (const { child } of this.#running) child.kill('SIGKILL');
  };

  #vacate(slot: number): Command {
    const worker = this.#workers[slot] as Command;
    delete this.#workers[slot];
    return worker;
  }
}
