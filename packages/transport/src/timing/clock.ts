const TICK_MS = 100;
/** However late a tick comes, the clock has advanced by no more than this since the one before. */
const LONGEST_STEP_MS = 150;

let tickedAt: number | undefined;
let elapsed = 0;

const sinceTick = (): number => Math.min(performance.now() - (tickedAt ?? 0), LONGEST_STEP_MS);

/**
 * Milliseconds on a clock that stands still while the event loop is blocked, by parsing or by a burst of TLS handshakes.
 * Time-outs are measured on it, since a host cannot be heard while this process is not listening.
 */
export function listeningMs(): number {
  if (tickedAt === undefined) {
    tickedAt = performance.now();
    setInterval(() => {
      elapsed += sinceTick();
      tickedAt = performance.now();
    }, TICK_MS).unref();
  }
  return elapsed + sinceTick();
}

/** Waits up to `ms` on that clock for `work`, and gives undefined if it has not settled by then. */
export function waitUpTo<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const end = listeningMs() + ms;
  return new Promise((resolve, reject) => {
    const check = (): void => {
      const left = end - listeningMs();
      // Timers run before sockets are read, so an answer that has already arrived gets its turn first.
      if (left <= 0) setImmediate(resolve, undefined);
      else timer = setTimeout(check, left);
    };
    let timer = setTimeout(check, ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
