// `npm run survey`: the pace controller against simulated hosts. It is seeded, and so the same on every machine.
import { simulate } from './pace-simulation.ts';
import { drawScenario, HINTS, KINDS } from './pace-sweep.ts';

const DRAWS = 50;
const [LEAST_USED, MOST_REFUSED] = [0.75, 0.05];

interface Trial {
  used: number;
  refused: number;
  lost: number;
}

function trialsOf(kind: string, place: number): Trial[] {
  return HINTS.flatMap((hint, h) =>
    Array.from({ length: DRAWS }, (_, draw) => {
      const scenario = drawScenario(kind, hint, place * 1000 + h * 300 + draw);
      // Learning takes requests as well as time.
      const settled = Math.max(600, 2000 / scenario.rate);
      const run = simulate({ ...scenario, unavailable: draw % 3 === 0, measureFrom: settled, seconds: 2 * settled });
      const refused = run.refused / (run.accepted + run.refused);
      return { used: run.accepted / settled / scenario.rate, refused, lost: run.outOfAttempts };
    }),
  );
}

function rowOf(trials: Trial[]) {
  const percents = (key) => trials.map((one) => Number((100 * one[key]).toFixed(2))).sort((a, b) => a - b);
  const [used, refused, middle] = [percents('used'), percents('refused'), trials.length >> 1];
  return {
    hosts: trials.length,
    'median % of rate': used[middle],
    least: used[0],
    'median % refused': refused[middle],
    most: refused.at(-1),
    'off target': trials.filter((one) => one.used < LEAST_USED || one.refused > MOST_REFUSED).length,
    'lose URLs': trials.filter((one) => one.lost > 0).length,
  };
}

const trials = Object.keys(KINDS).map((kind, place) => [kind, trialsOf(kind, place)] as const);
const all = ['all', trials.flatMap(([, some]) => some)] as const;
console.table(Object.fromEntries([...trials, all].map(([name, some]) => [name, rowOf(some)])));
