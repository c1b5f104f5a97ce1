import { until } from '../../packages/testkit/src/servers.ts';
import { type Api, withApi } from './api.ts';
import { largeRun, pagesOf, RUN } from './large-run.ts';
import { measure } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

/** A page marks a figure that it is still waiting for with this attribute. */
const WAITING = 'data-waiting';

async function timePage(api: Api, path: string): Promise<{ answered: number; complete: number }> {
  const began = performance.now();
  let answered = 0;
  await until(
    path,
    async () => {
      const text = await (await api.request(path)).text();
      answered ||= performance.now() - began;
      return !text.includes(WAITING);
    },
    300,
  );
  return { answered, complete: performance.now() - began };
}

export function dashboard({ urls, hosts }: { urls: number; hosts: number }): Promise<void> {
  return withServices(async (services) => {
    const { steadfetch, sql, cpuSeconds } = services;
    // Any command installs the schema.
    await measure(steadfetch(['status']));
    for (const statement of largeRun(urls, hosts)) await sql(statement);
    const rows: Record<string, string>[] = [];
    await withApi(services, async (api) => {
      for (const [page, path] of Object.entries(pagesOf(urls))) {
        const before = cpuSeconds().postgres;
        const { answered, complete } = await timePage(api, path);
        const postgres = (cpuSeconds().postgres - before) * 1000;
        rows.push({
          page,
          'answered ms': figure(answered),
          'complete ms': figure(complete),
          'Postgres CPU ms': figure(postgres),
        });
      }
    });
    const report = figure((await measure(steadfetch(['report', RUN]))).seconds * 1000);
    rows.push({ page: '`steadfetch report`', 'answered ms': report, 'complete ms': report });
    printTable(
      `The first request for each page, on a run of ${figure(urls)} URLs and ${figure(Math.min(hosts, urls))} hosts that SQL made.`,
      rows,
    );
  });
}
