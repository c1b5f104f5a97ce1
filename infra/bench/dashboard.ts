import { randomUUID } from 'node:crypto';
import { freePort, until } from '../../packages/testkit/src/servers.ts';
import { largeRun, pagesOf, RUN } from './large-run.ts';
import { measure, start } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

/** A page marks a figure that it is still waiting for with this attribute. */
const WAITING = 'data-waiting';
const TOKEN = randomUUID();

async function timePage(url: string): Promise<{ answered: number; complete: number }> {
  const began = performance.now();
  let answered = 0;
  await until(
    url,
    async () => {
      const response = await fetch(url, { headers: { authorization: `Bearer ${TOKEN}` } });
      const text = await response.text();
      if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text.slice(-500)}`);
      answered ||= performance.now() - began;
      return !text.includes(WAITING);
    },
    300,
  );
  return { answered, complete: performance.now() - began };
}

export function dashboard({ urls, hosts }: { urls: number; hosts: number }): Promise<void> {
  return withServices(async ({ steadfetch, sql, cpuSeconds }) => {
    // Any command installs the schema.
    await measure(steadfetch(['status']));
    for (const statement of largeRun(urls, hosts)) await sql(statement);
    const port = await freePort();
    const origin = `http://127.0.0.1:${port}`;
    const { command, env } = steadfetch(['dashboard', '--port', String(port)]);
    const server = start({ command, env: { ...env, STEADFETCH_TOKEN: TOKEN } });
    const rows: Record<string, string>[] = [];
    try {
      await until('the dashboard', () => fetch(`${origin}/healthz`).catch(() => null));
      for (const [page, path] of Object.entries(pagesOf(urls))) {
        const before = cpuSeconds().postgres;
        const { answered, complete } = await timePage(origin + path);
        const postgres = (cpuSeconds().postgres - before) * 1000;
        rows.push({
          page,
          'answered ms': figure(answered),
          'complete ms': figure(complete),
          'Postgres CPU ms': figure(postgres),
        });
      }
    } finally {
      server.child.kill('SIGTERM');
      await server.ended;
    }
    const report = figure((await measure(steadfetch(['report', RUN]))).seconds * 1000);
    rows.push({ page: '`steadfetch report`', 'answered ms': report, 'complete ms': report });
    printTable(
      `The first request for each page, on a run of ${figure(urls)} URLs and ${figure(Math.min(hosts, urls))} hosts that SQL made.`,
      rows,
    );
  });
}
