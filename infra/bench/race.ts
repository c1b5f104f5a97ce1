// Times several entrants at one job, each with every core, and prints them side by side.
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import readline from 'node:readline';
import { entrantFile, isPeer, type JobName, launchOf, type Peer, titleOf } from './peers.ts';
import { type Cost, measureTogether } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

export type Entrant = 'steadfetch' | 'floor' | Peer;

export interface RaceOptions {
  rounds: number;
  entrants: Entrant[];
  /** Concurrencies to use without calibration. */
  pin?: Partial<Record<Entrant, number>>;
  nodeFlag?: string[];
}

/** What an entrant kept: how many pages, each with its body or its fields, and the bytes of those bodies. */
interface Stored {
  pages: number;
  bytes: number;
}

export interface Job {
  name: JobName;
  title: string;
  /** The concurrencies that calibration tries. */
  widths: number[];
  /** More arguments for `steadfetch fetch`. */
  flags: string[];
  /** The certificate of the origins, if they speak HTTPS. */
  caFile?: string;
  /** Writes the input for a share of the job, and says what a correct entrant stores. */
  prepare(share: number): { list: string; expected: Partial<Stored> };
}

type Lap = Cost & Stored & { postgres?: number; redis?: number };

/** Calibration runs on this share of the list. */
const SAMPLE = 0.2;
/** spider-rs sometimes ends with only part of a site. Such a lap of a peer is not timed, and is run again. */
const PEER_TRIES = 4;

const medianOf = (laps: Lap[]): Lap => laps.toSorted((a, b) => a.seconds - b.seconds)[laps.length >> 1] as Lap;

/** The other entrants use one core each, so they run as one process for each core, each with its share of the hosts. */
function shareOut(list: string): string[] {
  const shares: string[][] = [];
  const shareOf = new Map<string, number>();
  for (const url of fs.readFileSync(list, 'utf8').trimEnd().split('\n')) {
    const { host } = new URL(url);
    const share = shareOf.get(host) ?? shareOf.size % availableParallelism();
    shareOf.set(host, share);
    shares[share] ??= [];
    shares[share].push(url);
  }
  return shares.map((urls, n) => {
    fs.writeFileSync(`${list}.${n}`, urls.join('\n'));
    return `${list}.${n}`;
  });
}

async function lapOfPeer(peer: Peer, job: Job, list: string, width?: number): Promise<Lap> {
  const shares = shareOut(list);
  const cost = await measureTogether(shares.map((share) => launchOf(peer, job.name, share, `${share}.jsonl`, width)));
  const sizes = new Map<string, number>();
  for (const out of shares.map((share) => `${share}.jsonl`)) {
    for await (const line of readline.createInterface({ input: fs.createReadStream(out) })) {
      const { url, body, data } = JSON.parse(line);
      if (body ?? data.title) sizes.set(url, Buffer.byteLength(body ?? ''));
    }
    fs.rmSync(out);
  }
  return { ...cost, pages: sizes.size, bytes: [...sizes.values()].reduce((sum, size) => sum + size, 0) };
}

function lapWithServices(ours: boolean, job: Job, list: string, width?: number, nodeFlags?: string[]): Promise<Lap> {
  return withServices(async ({ env, steadfetch, sql, cpuSeconds }) => {
    const flags = [...job.flags, ...(width ? ['--concurrency', `${width}`] : [])];
    const launches = ours
      ? [steadfetch(['fetch', list, '--allow-private', ...flags], nodeFlags)]
      : shareOut(list).map((share) => ({ command: [process.execPath, entrantFile('floor.mjs'), share, `${width}`] }));
    if (!ours) {
      await sql('create table pages (url text collate "C" primary key, status int, html text, fetched_at timestamptz)');
      // A build without lz4 keeps the default, as it does for steadfetch.
      await sql('alter table pages alter html set compression lz4').catch(() => {});
    }
    const withCa = { ...env, ...(job.caFile && { NODE_EXTRA_CA_CERTS: job.caFile }) };
    const before = cpuSeconds();
    const cost = await measureTogether(launches.map((launch) => ({ ...launch, env: withCa })));
    const after = cpuSeconds();
    const whole = job.name === 'list' || job.name === 'site' ? '' : "where data ->> 'title' <> ''";
    const stored = await sql<Stored>(
      `select count(*)::int as pages, sum(octet_length(html))::float8 as bytes from ${ours ? 'steadfetch.' : ''}pages ${whole}`,
    );
    const redis = ours ? after.redis - before.redis : undefined;
    return { ...cost, ...stored, postgres: after.postgres - before.postgres, redis };
  });
}

function rowsOf(laps: (Lap & { entrant: Entrant; width?: number })[]): Record<string, string>[] {
  const peerSeconds = Math.min(...laps.filter(({ entrant }) => isPeer(entrant)).map(({ seconds }) => seconds));
  const floorSeconds = laps.find(({ entrant }) => entrant === 'floor')?.seconds;
  return laps.map(({ entrant, width, pages, seconds, cpuSeconds, postgres, redis, peakMb }) => ({
    entrant: isPeer(entrant) ? titleOf(entrant) : entrant,
    concurrency: figure(width) || 'default',
    seconds: figure(seconds, 1),
    'pages/s': figure(pages / seconds),
    '× faster peer': figure(peerSeconds / seconds, 2),
    ...(floorSeconds && { '% of floor': figure((100 * floorSeconds) / seconds) }),
    'CPU s': figure(cpuSeconds, 1),
    Postgres: figure(postgres, 1),
    Redis: figure(redis, 1),
    'peak MB': figure(peakMb),
  }));
}

export async function race(job: Job, options: RaceOptions): Promise<void> {
  const run = async (entrant: Entrant, share: number, width?: number, tries = 1): Promise<Lap> => {
    const { list, expected } = job.prepare(share);
    const lap = await (isPeer(entrant)
      ? lapOfPeer(entrant, job, list, width)
      : lapWithServices(entrant === 'steadfetch', job, list, width, options.nodeFlag));
    console.error(`${entrant} at ${width ?? 'its default'}: ${figure(lap.pages)} pages in ${figure(lap.seconds, 1)} s`);
    const { pages = lap.pages, bytes = lap.bytes } = expected;
    if (lap.pages === pages && lap.bytes === bytes) return lap;
    if (isPeer(entrant) && tries < PEER_TRIES) return run(entrant, share, width, tries + 1);
    throw new Error(`${entrant} stored ${lap.pages} pages and ${lap.bytes} bytes, not ${pages} and ${bytes}`);
  };
  const calibrate = async (entrant: Entrant): Promise<number | undefined> => {
    if (entrant === 'steadfetch' || entrant === 'spider') return undefined;
    if (job.widths.length === 1) return job.widths[0];
    const times: number[] = [];
    for (const width of job.widths) times.push((await run(entrant, SAMPLE, width)).seconds);
    return job.widths[times.indexOf(Math.min(...times))];
  };

  const field: { entrant: Entrant; width?: number; laps: Lap[] }[] = [];
  for (const entrant of options.entrants)
    field.push({ entrant, width: options.pin?.[entrant] ?? (await calibrate(entrant)), laps: [] });
  // They take turns, so that a slow spell of the machine does not fall on one of them.
  for (let round = 0; round < options.rounds; round++)
    for (const { entrant, width, laps } of field) laps.push(await run(entrant, 1, width));
  const laps = field.map(({ entrant, width, laps }) => ({ entrant, width, ...medianOf(laps) }));

  printTable(`${job.title}, from start to exit, the median of ${options.rounds}`, rowsOf(laps));
  const pins = laps.flatMap(({ entrant, width }) => (width ? [`${entrant}=${width}`] : []));
  if (pins.length > 0) console.error(`To repeat it without calibration: --pin ${pins.join(',')}`);
}
