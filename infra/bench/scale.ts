import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { until } from '../../packages/testkit/src/servers.ts';
import { type Origin, startNginx, writeList } from './origins.ts';
import { measure, scratchFolder, start } from './processes.ts';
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
/** About 1 KB, so that the figures show the cost of a URL and not that of its bytes. */
const HTML = `<html>${Array.from({ length: 14 }, (_, n) => `<p>${createHash('sha256').update(`${n}`).digest('hex')}</p>`).join('')}</html>`;

/** Gives every pending URL the page that it would have got, in about the order in which it would have got it. */
const FILL = `
  with filled as (
    update steadfetch.urls set state = 'ok', attempts = 1, http_status = 200, size = ${HTML.length}
    where state = 'pending' returning key, url, seq)
  insert into steadfetch.pages (idem_key, run_id, url, final_url, http_status, content_type, html, changed, fetched_at)
  select encode(key, 'hex'), 'scale', url, url, 200, 'text/html; charset=utf-8', '${HTML}', true, now() from filled
  order by seq`;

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

async function countLines(file: string): Promise<number> {
  let lines = 0;
  for await (const chunk of fs.createReadStream(file) as AsyncIterable<Buffer>) {
    for (let at = chunk.indexOf('\n'); at >= 0; at = chunk.indexOf('\n', at + 1)) lines++;
  }
  return lines;
}

function round(urls: number, hosts: number, origin: Origin, options: ScaleOptions): Promise<Figures> {
  const folder = scratchFolder();
  const [list, out] = [path.join(folder, 'urls.txt'), path.join(folder, 'out.jsonl')];
  writeList(list, urls, hosts, 1, origin);
  return withServices(async (services) => {
    const { steadfetch, sql } = services;
    const enqueued = await measure(
      steadfetch(['enqueue', list, '--run', 'scale', '--allow-private'], options.nodeFlag),
    );
    // Once on tables that are new, and once in mid-run.
    const status = async (): Promise<number> => (await measure(steadfetch(['status', 'scale', '--json']))).seconds;
    const fresh = await status();
    const worked = await work(services, options);
    const statusSeconds = Math.max(fresh, await status());

    await sql(FILL);
    await sql(`update steadfetch.runs set ok = total, state = 'done'`);
    const exported = await measure(steadfetch(['export', 'scale', '--out', out], options.nodeFlag));
    const lines = await countLines(out);
    if (lines !== urls || fs.statSync(out).size < urls * HTML.length)
      throw new Error(`export wrote ${lines} lines and ${fs.statSync(out).size} bytes for ${urls} URLs`);
    fs.rmSync(out);
    return {
      'enqueue s': enqueued.seconds,
      'enqueue MB': enqueued.peakMb,
      'status s': statusSeconds,
      ...worked,
      'export s': exported.seconds,
      'export MB': exported.peakMb,
    };
  });
}

const cells = (figures: Figures, text: (value: number, name: string) => string): Record<string, string> =>
  Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, text(value, name)]));

export async function scale(options: ScaleOptions): Promise<void> {
  isolate();
  const origin = await startNginx([{ bytes: HTML.length, gzipped: gzipSync(HTML) }], ['*']);
  const rows: Record<string, string>[] = [];
  for (const shape of options.shapes) {
    const rounds: Figures[] = [];
    for (const urls of options.urls) {
      const hosts = shape === 'few' ? FEW_HOSTS : urls;
      const figures = await round(urls, hosts, origin, options);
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
  printTable(
    `Pages of 1 KB. One worker fetches for ${options.span} s; SQL fills in the other pages before the export. MB are peaks.`,
    rows,
  );
}
