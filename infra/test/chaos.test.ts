import { beforeAll, expect, test } from 'vitest';
import { built } from '../../packages/testkit/src/index.ts';
import { copyBuild } from '../bench/product.ts';
import { complaintsOf } from '../chaos/manners.ts';
import { scheduleOf } from '../chaos/schedule.ts';
import { trial } from '../chaos/trial.ts';

/**
 * Between them these have every kind of fault. `npm run chaos -- 1-50` runs more. A seed that has found a fault of the
 * product stays here: under 4, 21 and 50, a session lost its cookies while its killed producer was being run again.
 */
const SEEDS = [3, 4, 21, 50];

let build: ReturnType<typeof copyBuild>;

beforeAll(async () => {
  await built('cli.js');
  build = copyBuild();
  return build.remove;
});

test.concurrent.for(SEEDS)(
  'the guarantees hold under the faults of seed %i',
  { timeout: 480_000 },
  async (seed, { expect }) => {
    const { problems, report } = await trial(seed, build.cli);
    expect(problems, report).toEqual([]);
  },
);

test('the seeds have every kind of fault', () => {
  const schedules = SEEDS.map(scheduleOf);
  const kinds = schedules.flatMap(({ faults }) => faults.map(({ target, kind }) => `${target} ${kind}`));
  expect(new Set(kinds).size).toBe(11);
  expect(schedules.some(({ producerDiesAt }) => producerDiesAt !== null)).toBe(true);
});

const hit = (page, at, more) => ({ path: `/${page}`, worker: 'a', at, answeredAt: at + 5, status: 200, ...more });
const complaints = (site, absences = []) =>
  complaintsOf({ name: 'site', pages: 9, concurrency: 1, ...site }, { absences, wipes: 0, when: String });

test.for([
  ['max_concurrency', { hits: [hit(0, 0), hit(1, 2)] }],
  ['max_rate', { rate: 1, hits: [0, 1, 2, 3].map((page) => hit(page, page * 10)) }],
  ['inside the pause', { hits: [hit(0, 0, { status: 429 }), hit(1, 1900)] }],
  ['more than once', { role: 'posts', hits: [hit(0, 0), hit(0, 10)] }],
  ['out of turn', { role: 'sessions', hits: [hit(2, 0, { cookie: 'visitor=0' })] }],
  ['had the cookie', { role: 'sessions', hits: [hit(0, 0), hit(2, 10, { cookie: 'visitor=1' })] }],
])('a site notices "%s"', ([words, site]) => {
  expect(complaints(site)).toEqual([expect.stringContaining(words)]);
});

test('a woken worker is excused only the requests that it had permits for', () => {
  const absences = [{ worker: 'b', from: 0, to: 9000 }];
  const hits = [hit(0, 9001), hit(1, 9002, { worker: 'b' })];
  expect(complaints({ hits }, absences)).toEqual([]);
  expect(complaints({ hits: [...hits, hit(2, 9003, { worker: 'b' })] }, absences)).toHaveLength(1);
});
