import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres, startRedis } from '../../packages/testkit/src/servers.ts';
import { MAX_DEPTH } from './crawl.ts';
import { inflict } from './faults.ts';
import { CANNOT_GO_ON, Fleet } from './fleet.ts';
import { audit, query } from './ledger.ts';
import { complaintsOf } from './manners.ts';
import { describeFault, type Schedule, scheduleOf, WORKERS } from './schedule.ts';
import { listOf, PLANS, policyOf, type Site, startSite } from './sites.ts';

export interface Verdict {
  problems: string[];
  summary: string;
  /** The seed, the problems, the schedule and every process's log. */
  report: string;
}

/** A trial is stuck after this long with no request and no line of log. A slow machine alone does not fail it. */
const STUCK_MS = 90_000;
/** Ends a trial that is busy and gets nowhere. */
const LONGEST_MS = 420_000;
const WIPES = ['restart', 'flush', 'snapshot'];

/** Runs the producer as its user would: again, for as long as it says that a service is away. */
async function produce(fleet: Fleet, args: string[], list: string[]): Promise<void> {
  for (;;) {
    const { name, child, ended } = fleet.run('producer', ...args);
    child.stdin.end(list.join(''));
    const how = await ended;
    if (how === 0) return;
    if (how !== CANNOT_GO_ON) return void fleet.problems.push(`${name} ended with ${how}`);
    await sleep(1000);
  }
}

async function play(
  schedule: Schedule,
  sites: Site[],
  folder: string,
  victims: Parameters<typeof inflict>[1],
): Promise<void> {
  const { fleet, postgres } = victims;
  const hasRun = (condition: string) => async (): Promise<boolean> => {
    await sleep(300);
    return (await query(postgres.url, `select from steadfetch.runs where ${condition}`)).length > 0;
  };
  const until = async (what: string, test: () => boolean | Promise<boolean>): Promise<void> => {
    while (!(await test())) {
      const stirredAt = Math.max(fleet.notedAt, ...sites.map(({ hits }) => hits.at(-1)?.at ?? 0));
      if (performance.now() - stirredAt > STUCK_MS) throw new Error(`stuck while waiting for ${what}`);
      if (performance.now() - fleet.began > LONGEST_MS) throw new Error(`out of time while waiting for ${what}`);
      await sleep(50);
    }
  };
  const inTime = (what: string, work: Promise<unknown>): Promise<void> =>
    until(what, () => Promise.race([work.then(() => true), sleep(50, false)]));
  const policy = path.join(folder, 'policy.yaml');
  fs.writeFileSync(policy, JSON.stringify(policyOf(sites)));
  const args = ['enqueue', '-', '--run', 'chaos', '--policy', policy];
  const list = listOf(sites);

  for (let slot = 0; slot < WORKERS; slot++) fleet.startWorker(slot);
  await until('the workers to be ready', () => fleet.ready);
  if (schedule.producerDiesAt !== null) {
    const { child } = fleet.run('producer', ...args);
    child.stdin.write(list.slice(0, Math.floor(list.length * schedule.producerDiesAt)).join(''));
    await until('the first part of the list', hasRun(`name = 'chaos' and total > 0`));
    fleet.note('FAULT producer: kill');
    child.kill('SIGKILL');
  }
  const crawl = [
    'enqueue',
    '-',
    '--run',
    'crawl',
    '--policy',
    policy,
    '--follow',
    'links',
    '--max-depth',
    `${MAX_DEPTH}`,
  ];
  const fronts = sites.filter(({ role }) => role === 'crawl').map(({ host }) => `http://${host}/0\n`);
  const producing = Promise.all([produce(fleet, args, list), produce(fleet, crawl, fronts)]).catch((error) =>
    fleet.problems.push(String(error)),
  );
  await until('the first request', () => sites.some((site) => site.hits.length > 0));
  await inflict(schedule.faults, victims);
  await inTime('the producer', producing);
  await until('both runs to end', hasRun(`state = 'done' having count(*) = 2`));
  fleet.note('the runs are done');
  await inTime('the workers to exit', fleet.drain());
}

/** A list and a crawl under the faults of `seed`, on servers of its own. The seed fixes the schedule, not the processes' timing. */
export async function trial(seed: number, cli: string): Promise<Verdict> {
  const schedule = scheduleOf(seed);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'steadfetch-chaos-'));
  // Only the process crashes, never the machine, so what was written survives without fsync.
  const postgres = await startPostgres({ fsync: 'off', shared_buffers: '32MB' });
  const redis = await startRedis();
  const sites = await Promise.all(PLANS.map(startSite));
  const fleet = new Fleet(cli, { REDIS_URL: redis.url, DATABASE_URL: postgres.url });
  const { problems, absences, when } = fleet;
  let took: string;
  try {
    await play(schedule, sites, folder, { fleet, redis, postgres }).catch((error) => problems.push(String(error)));
    took = when(performance.now());
    problems.push(...(await audit(postgres.url, sites).catch((error) => [`no audit: ${error}`])));
  } finally {
    fleet.close();
    for (const site of sites) site.close();
    await Promise.all([postgres.stop(), redis.stop()]);
    fs.rmSync(folder, { recursive: true });
  }
  const wipes = schedule.faults.filter(({ kind }) => WIPES.includes(kind)).length;
  problems.push(...sites.flatMap((site) => complaintsOf(site, { absences, wipes, when })));

  const hits = sites.flatMap((site) => site.hits);
  const faults = schedule.faults.length + Number(schedule.producerDiesAt !== null);
  const summary = `seed ${seed}: ${problems.length > 0 ? 'FAILED' : 'ok'} in ${took}, ${faults} faults, ${hits.length} requests`;
  const report = [
    `${summary}. To repeat it: npm run chaos -- ${seed}`,
    ...problems.map((problem) => `  ${problem}`),
    'Schedule, from the first request:',
    ...(schedule.producerDiesAt === null ? [] : ['  producer: killed in mid-list, and run again']),
    ...schedule.faults.map((fault) => `  ${fault.atMs} ms  ${describeFault(fault)}`),
    'Sites:',
    ...sites.map(
      ({ name, host, hits }) =>
        `  ${name} ${host}: ${hits.length} requests, the last at ${when(hits.at(-1)?.at ?? fleet.began)}`,
    ),
    'Timeline:',
    ...fleet.timeline,
  ].join('\n');
  return { problems: [...problems], summary, report };
}
