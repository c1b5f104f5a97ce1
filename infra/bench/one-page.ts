import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../packages/testkit/src/servers.ts';
import { withApi } from './api.ts';
import { addressesOf, addressOf, ROBOTS, serve, writeList } from './origins.ts';
import { measure, scratchFolder, timed } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

const SITE_MS = 100;
const LIST_MS = 500;
const WARM_UP_CALLS = 5;
/** Beside the list, a call begins this often, whether or not the last one has its answer. */
const EVERY_MS = 250;

function rowOf(what: string, times: number[]): Record<string, string> {
  const sorted = times.map((ms) => ms - SITE_MS).sort((a, b) => a - b);
  const at = (share: number): string => figure(sorted[Math.ceil(share * sorted.length) - 1]);
  return { what, calls: figure(times.length), 'median ms': at(0.5), '95% ms': at(0.95), 'slowest ms': at(1) };
}

/** How much longer than the site a caller waits for one page: on an idle fleet, and from the first request of a large list. */
export function onePage({ hosts, calls }: { hosts: number; calls: number }): Promise<void> {
  return withServices(async (services) => {
    let listHasBegun = false;
    // The last address is the site, and the others are the list's.
    const addresses = addressesOf(hosts + 1);
    const origin = await serve(addresses, (n) => ({ url }, response) => {
      listHasBegun ||= n < hosts;
      setTimeout(() => response.end(url === '/robots.txt' ? ROBOTS : '<h1>A page</h1>'), n < hosts ? LIST_MS : SITE_MS);
    });
    const folder = scratchFolder();
    const [list, policy] = [path.join(folder, 'list.txt'), path.join(folder, 'policy.yaml')];
    writeList(list, hosts * 100, hosts, 1, origin);
    fs.writeFileSync(policy, 'allow_private: true');
    await measure(services.steadfetch(['policy', 'apply', policy]));
    await withApi(services, async ({ call, start }) => {
      start(['worker']);
      const newUrl = (): string => `http://${addressOf(hosts)}:${origin.port}/${randomUUID()}`;
      const page = async (): Promise<void> => {
        const { state } = await call('fetch', { url: newUrl() });
        if (state !== 'ok') throw new Error(`a page ended as ${state}`);
      };
      const smallRun = async (): Promise<void> => {
        const { run_id } = await call('runs', { urls: [newUrl()] });
        while ((await call(`runs/${run_id}`)).state !== 'done') await sleep(50);
      };
      const idle: number[] = [];
      for (let n = 0; n < WARM_UP_CALLS + calls; n++) idle.push(await timed(page));

      start(['enqueue', list]);
      await until("the list's first request", () => listHasBegun, 60);
      const staggered = (work: () => Promise<void>, count: number, ms: number): Promise<number[]> =>
        Promise.all(Array.from({ length: count }, (_, n) => sleep(n * ms).then(() => timed(work))));
      const [busy, runs] = await Promise.all([
        staggered(page, calls, EVERY_MS),
        staggered(smallRun, Math.ceil(calls / 4), EVERY_MS * 4),
      ]);
      printTable(
        `The wait beyond the site's own ${SITE_MS} ms. The list is on ${figure(hosts)} hosts that take ${LIST_MS} ms.`,
        [
          rowOf('`POST /api/fetch`, idle fleet', idle.slice(WARM_UP_CALLS)),
          rowOf('`POST /api/fetch`, beside the list', busy),
          rowOf('A run of one URL, beside the list', runs),
        ],
      );
    }).finally(() => origin.close());
  });
}
