// `npm run survey`: the pace controller against simulated hosts. It is seeded, and so the same on every machine.
import { HINTS, KINDS, measureSettled } from './pace-sweep.ts';

const DRAWS = 50;
const [LEAST_USED, MOST_REFUSED] = [0.75, 0.05];

const trialsOf = (kind: string, place: number) =>
  HINTS.flatMap((hint, h) =>
    Array.from({ length: DRAWS }, (_, draw) =>
      measureSettled(kind, hint, place * 1000 + h * 300 + draw, draw % 3 === 0),
    ),
  );

function rowOf(trials: ReturnType<typeof trialsOf>) {
  const percents = (key) => trials.map((one) => Number((100 * one[key]).toFixed(2))).sort((a, b) => a - b);
  const [used, refused, middle] = [percents('used'), percents('wasted'), trials.length >> 1];
  return {
    hosts: trials.length,
    'median % of rate': used[middle],
    least: used[0],
    'median % refused': refused[middle],
    most: refused.at(-1),
    'off target': trials.filter((one) => one.used < LEAST_USED || one.wasted > MOST_REFUSED).length,
    'lose URLs': trials.filter((one) => one.outOfAttempts > 0).length,
  };
}

const trials = Object.keys(KINDS).map((kind, place) => [kind, trialsOf(kind, place)] as const);
const all = ['all', trials.flatMap(([, some]) => some)] as const;
console.table(Object.fromEntries([...trials, all].map(([name, some]) => [name, rowOf(some)])));
