import { execFileSync, spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { until } from '../../packages/testkit/src/servers.ts';
import { HTML, measureExports } from './exports.ts';
import { type Origin, startNginx, writeList } from './origins.ts';
import { measure, scratchFolder, start } from './processes.ts';
import { measureExtract } from './re-extract.ts';
import { type Services, withServices } from './services.ts';
import { figure, printTable } from './table.ts';

export const SHAPES = ['few', 'many'] as const;

export interface ScaleOptions {
  urls: number[];
  shapes: (typeof SHAPES)[number][];
  span: number;
  nodeFlag?: string[];
}

type Figures = Record<string, number>;

const FEW_HOSTS = 20;

/**
 * A million addresses need a wildcard socket, which is safe only where loopback is the one network. So the command
 * runs again in a network namespace of its own, and this returns only there.
 */
function isolate(): void {
  if (process.env.STEADFETCH_BENCH_ISOLATED) {
    execFileSync('ip', ['link', 'set', 'lo', 'up'], { env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin` } });
    const others = Object.keys(os.networkInterfaces()).filter((name) => name !== 'lo');
    if (others.length === 0) return;
    throw new Error(`this network has more than loopback (${others}); unset STEADFETCH_BENCH_ISOLATED`);
  }
  const rights = process.getuid?.() === 0 ? [] : ['--map-current-user', '--keep-caps'];
  const env = { ...process.env, STEADFETCH_BENCH_ISOLATED: '1' };
  const { status, error } = spawnSync('unshare', [...rights, '--net', ...process.argv], { env, stdio: 'inherit' });
  if (error) throw new Error("this benchmark needs Linux's unshare, from util-linux");
  process.exit(status ?? 1);
}

async function work({ steadfetch, sql, redisInfo }: Services, { span, nodeFlag }: ScaleOptions): Promise<Figures> {
  const counts = (): Promise<{ ok: number; failed: number; total: number }> =>
    sql('select ok, failed, total from steadfetch.runs');
  const worker = start(steadfetch(['worker'], nodeFlag));
  const first = await until('the first page', async () => (await counts()).ok, 120).catch((error) => {
    throw new Error(`${error.message}:\n${worker.lastWords()}`);
  });
  const began = performance.now();
  let [now, seconds, redisMb] = [await counts(), 0, 0];
  while (seconds < span && now.ok < now.total) {
    await sleep(250);
    redisMb = Math.max(redisMb, (await redisInfo('used_memory')) / 1e6);
    [now, seconds] = [await counts(), (performance.now() - began) / 1000];
  }
  worker.child.kill('SIGTERM');
  const { code, peakMb } = await worker.ended;
  if (code !== 0 || now.failed > 0)
    throw new Error(`the worker failed ${now.failed} URLs and ended with ${code}:\n${worker.lastWords()}`);
  return { 'pages/s': (now.ok - first) / seconds, 'worker MB': peakMb, 'Redis MB': redisMb };
}

function round(
  urls: number,
  hosts: number,
  origin: Origin,
  options: ScaleOptions,
): Promise<{ figures: Figures; exports: Record<string, string>[]; extracts: Record<string, string>[] }> {
  const folder = scratchFolder();
  const list = path.join(folder, 'urls.txt');
  writeList(list, urls, hosts, 1, origin);
  return withServices(async (services) => {
    const { steadfetch } = services;
    const enqueued = await measure(
      steadfetch(['enqueue', list, '--run', 'scale', '--allow-private'], options.nodeFlag),
    );
    // Once on tables that are new, and once in mid-run.
    const status = async (): Promise<number> => (await measure(steadfetch(['status', 'scale', '--json']))).seconds;
    const fresh = await status();
    const worked = await work(services, options);
    const statusSeconds = Math.max(fresh, await status());
    const figures = {
      'enqueue s': enqueued.seconds,
      'enqueue MB': enqueued.peakMb,
      'status s': statusSeconds,
      ...worked,
    };
    // An export does the same work however many hosts there are, so one shape is enough.
    if (hosts !== FEW_HOSTS) return { figures, exports: [], extracts: [] };
    const exports = await measureExports(services, urls, folder, options.nodeFlag);
    return { figures, exports, extracts: await measureExtract(services, urls, folder, options.nodeFlag) };
  });
}

const cells = (figures: Figures, text: (value: number, name: string) => string): Record<string, string> =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, text(value, name)]));

export async function scale(options: ScaleOptions): Promise<void> {
  isolate();
  const origin = await startNginx([{ bytes: HTML.length, gzipped: gzipSync(HTML) }], ['*']);
  const rows: Record<string, string>[] = [];
  const exportRows: Record<string, string>[] = [];
  const extractRows: Record<string, string>[] = [];
  for (const shape of options.shapes) {
    const rounds: Figures[] = [];
    for (const urls of options.urls) {
      const hosts = shape === 'few' ? FEW_HOSTS : urls;
      const { figures, exports, extracts } = await round(urls, hosts, origin, options);
      exportRows.push(...exports);
      extractRows.push(...extracts);
      const texts = cells(figures, (value, name) => figure(value, name.endsWith(' s') ? 2 : 0));
      const row = { URLs: figure(urls), hosts: figure(hosts), ...texts };
      console.error(JSON.stringify(row));
      rows.push(row);
      rounds.push(figures);
    }
    if (rounds.length < 2) continue;
    const growth = cells(rounds.at(-1) ?? {}, (value, name) => `× ${figure(value / Number(rounds[0]?.[name]), 2)}`);
    rows.push({ URLs: `× ${figure(Number(options.urls.at(-1)) / Number(options.urls[0]), 1)}`, ...growth });
  }
  origin.close();
  printTable(`Pages of 1 KB. One worker fetches for ${options.span} s. MB are peaks.`, rows);
  if (exportRows.length > 0) printTable('Exports of pages that SQL filled in. MB are peaks.', exportRows);
  if (extractRows.length > 0) printTable('`extract` of those pages. MB are peaks.', extractRows);
}
