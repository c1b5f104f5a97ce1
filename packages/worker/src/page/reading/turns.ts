import pLimit, { type LimitFunction } from 'p-limit';
import { usableCores } from '../../process/cores.ts';

/** A page that has been read for this long no longer keeps other hosts' pages from starting. */
const SLOW_MS = 1000;
/** The places beyond one for each core, which are used only while slow pages hold the others. */
const SPARE_PLACES = 4;

/** Shares the cores among pages that each need a thread or a process to themselves, and may be slow. */
export class Turns {
  readonly #cores = usableCores();
  readonly places = this.#cores + SPARE_PLACES;
  readonly #places = pLimit(this.places);
  readonly #turns = pLimit(this.#cores);
  readonly #hosts = new Map<string, { limit: LimitFunction; pages: number }>();

  /** `pagesOfHost` are read at once at most, by default one for each core, so that other hosts are read beside one that has slow pages. */
  constructor(private readonly pagesOfHost?: number) {}

  /** `read` calls `onStart` when its work begins, so the start of a thread is not held against a page. */
  async take<Result>(name: string, read: (onStart: () => void) => Promise<Result>): Promise<Result> {
    const host = this.#hosts.get(name) ?? { limit: pLimit(this.pagesOfHost ?? this.#cores), pages: 0 };
    this.#hosts.set(name, host);
    host.pages++;
    try {
      return await host.limit(() => this.#places(() => this.#inTurn(read)));
    } finally {
      if (--host.pages === 0) this.#hosts.delete(name);
    }
  }

  /** Waits for one of the cores, and gives it up when the page has been read or has proved slow. */
  #inTurn<Result>(read: (onStart: () => void) => Promise<Result>): Promise<Result> {
    return new Promise((resolve) => {
      const turn = (giveUp: () => void): void => {
        let timer: NodeJS.Timeout | undefined;
        const reading = read(() => {
          timer = setTimeout(giveUp, SLOW_MS);
        });
        resolve(
          reading.finally(() => {
            clearTimeout(timer);
            giveUp();
          }),
        );
      };
      void this.#turns(() => new Promise<void>(turn));
    });
  }
}
