// One job through each of steadfetch's interfaces, so that a slow one stands out beside the command line.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../packages/testkit/src/servers.ts';
import { type Api, withApi } from './api.ts';
import { readCorpus } from './corpus.ts';
import { addressesOf, startNginx, writeList } from './origins.ts';
import { entrantFile } from './peers.ts';
import { measure, scratchFolder, timed } from './processes.ts';
import { type Services, withServices } from './services.ts';
import { figure, printTable } from './table.ts';

const HOSTS = 200;
const RULES = { title: 'title', links: ['a@href'], text: 'main p, .content p' };

interface Job {
  services: Services;
  api: Api;
  pages: number;
  folder: string;
  list: string;
}

type Way = [name: string, run: (job: Job) => Promise<unknown>];

const command = ({ services, folder }: Job, words: string): Promise<unknown> =>
  measure({ ...services.steadfetch(words.split(' ')), cwd: folder });

function library({ services, folder }: Job, ...args: string[]): Promise<unknown> {
  const { command, env } = services.steadfetch([]);
  const index = path.join(path.dirname(command[1] as string), 'index.js');
  return measure({ command: [process.execPath, entrantFile('library.mjs'), index, 'job', ...args], env, cwd: folder });
}

async function submit({ api, list }: Job): Promise<void> {
  await api.call('runs', { run_id: 'job', urls: fs.readFileSync(list, 'utf8').trimEnd().split('\n') });
  while ((await api.call('runs/job')).state !== 'done') await sleep(50);
}

async function readPages({ api }: Job): Promise<void> {
  for (let after: number | null = 0; after !== null; )
    after = (await api.call<{ next: number | null }>(`runs/job/results?limit=1000&after=${after}`)).next;
}

async function download({ api }: Job): Promise<void> {
  await (await api.request('/api/runs/job/export')).body?.pipeTo(new WritableStream());
}

/** With how many workers of a fleet, which are running before the clock starts. */
const FETCHING: [...Way, workers: number][] = [
  ['`fetch`', (job) => command(job, `fetch ${job.list} --run job`), 0],
  ["The library's `fetch`", (job) => library(job, job.list), 0],
  ['`POST /api/runs`, one worker', submit, 1],
  ['`enqueue --wait`, two workers', (job) => command(job, `enqueue ${job.list} --run job --wait`), 2],
];

const READING: Way[] = [
  ['`export` as JSON Lines', (job) => command(job, 'export job --out out.jsonl')],
  ['`export` as JSON Lines, gzipped', (job) => command(job, 'export job --out out.jsonl.gz')],
  ['`export` as CSV', (job) => command(job, 'export job --out out.csv')],
  ['`export` as Parquet', (job) => command(job, 'export job --out out.parquet')],
  ['`export --fields url,body` as Parquet', (job) => command(job, 'export job --fields url,body --out out.parquet')],
  ['`export --files`', (job) => command(job, 'export job --files files --out files.csv')],
  ["The library's `results()`", (job) => library(job)],
  ['`GET /api/runs/RUN/results`', readPages],
  ['`GET /api/runs/RUN/export`', download],
  ['`extract`', (job) => command(job, 'extract job --policy other.json')],
];

/** The seconds of a way of fetching, and then of each way of reading, on servers of their own. */
function lap(input: Omit<Job, 'services' | 'api'>, workers: number, ways: Way[]): Promise<[string, number][]> {
  return withServices((services) =>
    withApi(services, async (api) => {
      const job = { ...input, services, api };
      const count = async (rows: string): Promise<number> =>
        (await services.sql<{ n: number }>(`select count(*)::int as n from steadfetch.${rows}`)).n;
      await command(job, 'policy apply policy.json');
      for (let n = 0; n < workers; n++) api.start(['worker']);
      await until('the workers', async () => (await count('live_workers')) === workers);
      const seconds: [string, number][] = [];
      for (const [name, run] of ways) {
        seconds.push([name, (await timed(() => run(job))) / 1000]);
        console.error(`${figure(job.pages)} pages: ${name} took ${figure(seconds.at(-1)?.[1], 1)} s`);
        const stored = await count("results where state = 'ok'");
        if (stored !== job.pages) throw new Error(`after ${name}, ${stored} pages of ${job.pages} are stored`);
      }
      return seconds;
    }),
  );
}

export async function interfaces({ pages: sizes, docs }: { pages: number[]; docs?: string }): Promise<void> {
  const corpus = readCorpus(Math.max(...sizes), 44_000, docs);
  const origin = await startNginx(corpus, addressesOf(HOSTS));
  const rows = new Map([...FETCHING, ...READING].map(([name]) => [name, { way: name } as Record<string, string>]));
  try {
    for (const pages of sizes) {
      const folder = scratchFolder();
      const list = path.join(folder, 'urls.txt');
      writeList(list, pages, HOSTS, corpus.length, origin);
      const policyOf = (extract: object): string => JSON.stringify({ allow_private: true, defaults: { extract } });
      fs.writeFileSync(path.join(folder, 'policy.json'), policyOf(RULES));
      fs.writeFileSync(path.join(folder, 'other.json'), policyOf({ ...RULES, heading: 'h1' }));
      for (const [n, [name, run, workers]] of FETCHING.entries()) {
        const ways: Way[] = [[name, run], ...(n === 0 ? READING : [])];
        for (const [way, seconds] of await lap({ pages, folder, list }, workers, ways))
          Object.assign(rows.get(way) ?? {}, { [`s for ${figure(pages)}`]: figure(seconds, 1) });
      }
    }
  } finally {
    origin.close();
  }
  const kilobytes = corpus.reduce((sum, { bytes }) => sum + bytes, 0) / corpus.length / 1000;
  printTable(`Pages of ${figure(kilobytes)} KB on ${HOSTS} hosts, stored with three fields`, [...rows.values()]);
}
