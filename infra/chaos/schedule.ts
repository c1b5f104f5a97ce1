import { createHash } from 'node:crypto';

export const WORKERS = 3;

/** Each fault with the least and the most milliseconds for which it lasts. */
const FAULTS = {
  worker: {
    term: [0, 500],
    kill: [0, 1500],
    freeze: [500, 3000],
    // Past the 8 s of a lease and of a job's lock, so that it wakes up to find its work given away.
    'long freeze': [9000, 11_000],
  },
  redis: { restart: [0, 2000], flush: [0, 0], snapshot: [1000, 2500], full: [1000, 4000], freeze: [1000, 6000] },
  postgres: { crash: [0, 2500], freeze: [1000, 7000] },
} as const;

type Target = keyof typeof FAULTS;
export type FaultOf<T extends Target> = {
  target: T;
  kind: keyof (typeof FAULTS)[T];
  /** Which worker. */
  slot: number;
  atMs: number;
  forMs: number;
};
export type Fault = FaultOf<'worker'> | FaultOf<'redis'> | FaultOf<'postgres'>;

export interface Schedule {
  /** The share of the list after which the first producer is killed, or null if it lives. */
  producerDiesAt: number | null;
  /** Faults of one target follow each other; those of different targets overlap. */
  faults: Fault[];
}

/** Faults begin within this time, which is about what the workload takes with none. */
const SPAN_MS = 9000;

/** Numbers from 0 to 1 that depend on `seed` alone. */
function dice(seed: string): () => number {
  let thrown = 0;
  return () => createHash('sha256').update(`${seed}:${thrown++}`).digest().readUInt32BE() / 2 ** 32;
}

export function scheduleOf(seed: number): Schedule {
  const random = dice(`faults ${seed}`);
  const between = (least: number, most: number): number => least + Math.floor(random() * (most - least + 1));
  const series = (target: Target, slot: number, count: number): Fault[] => {
    const kinds: [string, readonly [number, number]][] = Object.entries(FAULTS[target]);
    const faults: Fault[] = [];
    for (let free = 0; faults.length < count && free < SPAN_MS; ) {
      const [kind, [least, most]] = kinds[between(0, kinds.length - 1)] as (typeof kinds)[number];
      const atMs = between(free, free + (SPAN_MS - free) / (count - faults.length));
      const forMs = between(least, most);
      faults.push({ target, kind, slot, atMs, forMs } as Fault);
      free = atMs + forMs;
    }
    return faults;
  };
  const faults = [
    ...Array.from({ length: WORKERS }, (_, slot) => series('worker', slot, between(slot === 0 ? 1 : 0, 2))).flat(),
    ...series('redis', 0, between(1, 3)),
    ...series('postgres', 0, between(0, 2)),
  ];
  return { producerDiesAt: random() < 0.5 ? 0.3 + random() / 2 : null, faults: faults.sort((a, b) => a.atMs - b.atMs) };
}

export const describeFault = ({ target, slot, kind, forMs }: Fault): string =>
  `${target === 'worker' ? `worker ${slot}` : target}: ${kind} (${forMs} ms)`;
