import { concurrencyLimit, fixedWindow, type Limiter, slidingWindow, tokenBucket } from './pace-hosts.ts';
import { type Scenario, seeded, simulate } from './pace-simulation.ts';

type Draw = { rate: number; latency: number; concurrency: number; random: () => number };
type Kind = (draw: Draw) => { limiter: Limiter; rate: number };

const bucket =
  (burstSeconds: number): Kind =>
  ({ rate }) => ({ limiter: tokenBucket(rate, Math.max(1, rate * burstSeconds)), rate });

const windowed =
  (seconds: number, make: (quota: number, seconds: number, phase: number) => Limiter): Kind =>
  ({ rate, random }) => {
    const quota = Math.ceil(rate * seconds);
    return { limiter: make(quota, seconds, random()), rate: quota / seconds };
  };

export const KINDS: Record<string, Kind> = {
  ...Object.fromEntries([0.1, 1, 10, 60].map((seconds) => [`a bucket of ${seconds} s`, bucket(seconds)])),
  ...Object.fromEntries(
    [1, 10, 60].flatMap((seconds) => [
      [`a fixed window of ${seconds} s`, windowed(seconds, fixedWindow)],
      [`a sliding window of ${seconds} s`, windowed(seconds, (quota) => slidingWindow(quota, seconds, false))],
      [
        `a sliding window of ${seconds} s that counts refusals`,
        windowed(seconds, (quota) => slidingWindow(quota, seconds, true)),
      ],
    ]),
  ),
  'a limit on concurrency': ({ rate, latency, concurrency }) => {
    const slots = Math.min(concurrency - 1, Math.ceil(rate * latency));
    return { limiter: concurrencyLimit(slots), rate: slots / latency };
  },
};

export const HINTS = ['honest', 'constant', 'none'] as const;

/** A host of this kind with a rate of 0.2 to 500 a second, which the configured concurrency can exceed. */
function drawScenario(kind: string, hint: (typeof HINTS)[number], seed: number): Scenario & { rate: number } {
  const random = seeded(seed * 7919);
  const between = (low: number, high: number) => low * (high / low) ** random();
  const pick = <T>(...options: T[]) => options[Math.floor(random() * options.length)];
  const rate = between(0.2, 500);
  const concurrency = pick(4, 4, 16, 64);
  const latency = between(0.005, Math.min(2, concurrency / rate / 1.2));
  return {
    ...KINDS[kind]({ rate, latency, concurrency, random }),
    hint: { honest: 'honest' as const, constant: pick(1, 2, 5), none: null }[hint],
    latency,
    concurrency,
    spread: pick(0.1, 0.5, 0.9),
    refusalCost: pick(0.2, 1),
    seed,
  };
}

/** The share of `rate` that was had, and the share of requests refused, between two times. */
export function measure(scenario: Scenario, rate: number, from: number, to: number) {
  const run = simulate({ ...scenario, measureFrom: from, seconds: to });
  return { ...run, used: run.accepted / (to - from) / rate, wasted: run.refused / (run.accepted + run.refused) };
}

/** Measures a drawn host once the controller has had time to settle. */
export function measureSettled(kind: string, hint: (typeof HINTS)[number], seed: number, unavailable: boolean) {
  const scenario = { ...drawScenario(kind, hint, seed), unavailable };
  // Learning takes requests as well as time.
  const settled = Math.max(600, 2000 / scenario.rate);
  return measure(scenario, scenario.rate, settled, 2 * settled);
}
