import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { readCorpus } from './corpus.ts';
import { addressOf, startNginx, startSlowOrigin, writeList } from './origins.ts';
import { entrantFile, launchOf, type Peer, titleOf } from './peers.ts';
import { type Cost, measure, scratchFolder } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

/** `widths` are the concurrencies that calibration tries. */
export const VARIANTS = {
  many: { hosts: 200, delayMs: 0, widths: [16, 64, 256] },
  one: { hosts: 1, delayMs: 0, widths: [4, 16, 64] },
  slow: { hosts: 1000, delayMs: 500, widths: [256, 1024, 2048] },
};
export const SPEED_ENTRANTS = ['steadfetch', 'floor', 'crawlee', 'scrapy'] as const;
type Entrant = (typeof SPEED_ENTRANTS)[number];

export interface SpeedOptions {
  variant: keyof typeof VARIANTS;
  pages: number;
  rounds: number;
  hosts?: number;
  docs?: string;
  entrants: Entrant[];
  pin?: Partial<Record<Entrant, number>>;
  nodeFlag?: string[];
  policy?: string;
}

interface Stored {
  pages: number;
  bytes: number;
}
type Lap = Cost & Stored & { postgres?: number; redis?: number };

/** Calibration runs on this share of the list. */
const SAMPLE = 0.2;

const isPeer = (entrant: Entrant): entrant is Peer => entrant === 'crawlee' || entrant === 'scrapy';

const medianOf = (laps: Lap[]): Lap => laps.toSorted((a, b) => a.seconds - b.seconds)[laps.length >> 1] as Lap;

async function lapOfPeer(peer: Peer, list: string, width?: number): Promise<Lap> {
  const out = path.join(path.dirname(list), 'out.jsonl');
  const cost = await measure(launchOf(peer, list, out, width));
  const urls = new Set<string>();
  let bytes = 0;
  for await (const line of readline.createInterface({ input: fs.createReadStream(out) })) {
    const { url, body } = JSON.parse(line);
    urls.add(url);
    bytes += Buffer.byteLength(body);
  }
  fs.rmSync(out);
  return { ...cost, pages: urls.size, bytes };
}

function lapOf(entrant: Entrant, list: string, width: number | undefined, options: SpeedOptions): Promise<Lap> {
  if (isPeer(entrant)) return lapOfPeer(entrant, list, width);
  return withServices(async ({ env, steadfetch, sql, cpuSeconds }) => {
    const flags = [
      ...(width ? ['--concurrency', `${width}`] : []),
      ...(options.policy ? ['--policy', options.policy] : []),
    ];
    const ours = entrant === 'steadfetch';
    const before = cpuSeconds();
    const cost = await measure(
      ours
        ? steadfetch(['fetch', list, '--allow-private', ...flags], options.nodeFlag)
        : { command: [process.execPath, entrantFile('floor.mjs'), list, `${width}`], env },
    );
    const after = cpuSeconds();
    const stored = await sql<Stored>(
      `select count(*)::int as pages, sum(octet_length(html))::float8 as bytes from ${ours ? 'steadfetch.' : ''}pages`,
    );
    const redis = ours ? after.redis - before.redis : undefined;
    return { ...cost, ...stored, postgres: after.postgres - before.postgres, redis };
  });
}

function rowsOf(laps: (Lap & { entrant: Entrant; width?: number })[]): Record<string, string>[] {
  const peerSeconds = Math.min(...laps.filter(({ entrant }) => isPeer(entrant)).map(({ seconds }) => seconds));
  const floorSeconds = laps.find(({ entrant }) => entrant === 'floor')?.seconds ?? Number.NaN;
  return laps.map(({ entrant, width, pages, seconds, cpuSeconds, postgres, redis, peakMb }) => ({
    entrant: isPeer(entrant) ? titleOf(entrant) : entrant,
    concurrency: figure(width) || 'default',
    seconds: figure(seconds, 1),
    'pages/s': figure(pages / seconds),
    '× faster peer': figure(peerSeconds / seconds, 2),
    '% of floor': figure((100 * floorSeconds) / seconds),
    'CPU s': figure(cpuSeconds, 1),
    Postgres: figure(postgres, 1),
    Redis: figure(redis, 1),
    'peak MB': figure(peakMb),
  }));
}

export async function speed(options: SpeedOptions): Promise<void> {
  const { delayMs, widths, ...variant } = VARIANTS[options.variant];
  const { pages, hosts = variant.hosts } = options;
  const corpus = readCorpus(pages, options.docs);
  const addresses = Array.from({ length: hosts }, (_, n) => addressOf(n));
  const origin = await (delayMs ? startSlowOrigin(corpus, addresses, delayMs) : startNginx(corpus, addresses));
  const list = path.join(scratchFolder(), 'urls.txt');
  const bytesOf = (urls: number): number =>
    Array.from({ length: urls }, (_, n) => corpus[n % corpus.length]?.bytes ?? 0).reduce((a, b) => a + b);

  const run = async (entrant: Entrant, urls: number, width?: number): Promise<Lap> => {
    writeList(list, urls, hosts, corpus.length, origin);
    const lap = await lapOf(entrant, list, width, options);
    console.error(`${entrant} at ${width ?? 'its default'}: ${figure(urls)} pages in ${figure(lap.seconds, 1)} s`);
    if (lap.pages === urls && lap.bytes === bytesOf(urls)) return lap;
    throw new Error(`${entrant} stored ${lap.pages} pages and ${lap.bytes} bytes, not ${urls} and ${bytesOf(urls)}`);
  };
  const calibrate = async (entrant: Entrant): Promise<number | undefined> => {
    const times: number[] = [];
    for (const width of widths) times.push((await run(entrant, Math.ceil(pages * SAMPLE), width)).seconds);
    return widths[times.indexOf(Math.min(...times))];
  };

  const field: { entrant: Entrant; width?: number; laps: Lap[] }[] = [];
  for (const entrant of options.entrants) {
    const width = options.pin?.[entrant] ?? (entrant === 'steadfetch' ? undefined : await calibrate(entrant));
    field.push({ entrant, width, laps: [] });
  }
  // They take turns, so that a slow spell of the machine does not fall on one of them.
  for (let round = 0; round < options.rounds; round++)
    for (const { entrant, width, laps } of field) laps.push(await run(entrant, pages, width));
  origin.close();
  const laps = field.map(({ entrant, width, laps }) => ({ entrant, width, ...medianOf(laps) }));

  const what = `${figure(pages)} pages (${figure(corpus.length)} distinct) of ${figure(bytesOf(pages) / pages / 1000)} KB`;
  const where = `${figure(hosts)} ${hosts === 1 ? 'host' : 'hosts'} ${delayMs ? `that take ${delayMs} ms` : 'of nginx'}`;
  printTable(
    `${what} on ${where}, from start to exit, the median of ${options.rounds}${options.policy ? `, under ${options.policy}` : ''}`,
    rowsOf(laps),
  );
  const pins = laps.flatMap(({ entrant, width }) => (width ? [`${entrant}=${width}`] : []));
  if (pins.length > 0) console.error(`To repeat it without calibration: --pin ${pins.join(',')}`);
}
