import { randomUUID } from 'node:crypto';
import { freePort, until } from '../../packages/testkit/src/servers.ts';
import { type Running, start } from './processes.ts';
import type { Services } from './services.ts';

/** A dashboard that is running. `request` takes any path, and `call` one below /api/. A request with a body is a POST. */
export interface Api {
  request(route: string, body?: object): Promise<Response>;
  call<Answer = { state: string; run_id: string }>(route: string, body?: object): Promise<Answer>;
  /** Starts another command, which ends with the dashboard. */
  start(args: string[]): void;
}

export async function withApi<T>({ steadfetch }: Services, use: (api: Api) => Promise<T>): Promise<T> {
  const [token, port] = [randomUUID(), await freePort()];
  const { command, env } = steadfetch(['dashboard', '--port', String(port)]);
  const running: Running[] = [start({ command, env: { ...env, STEADFETCH_TOKEN: token } })];
  const request: Api['request'] = async (route, body) => {
    const response = await fetch(`http://127.0.0.1:${port}${route}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route} answered ${response.status}: ${await response.text()}`);
    return response;
  };
  const api: Api = {
    request,
    call: async (route, body) => (await request(`/api/${route}`, body)).json() as never,
    start: (args) => void running.push(start(steadfetch(args))),
  };
  try {
    await until('the dashboard', () => request('/healthz').catch(() => null));
    return await use(api);
  } finally {
    for (const { child } of running) child.kill('SIGKILL');
    await Promise.all(running.map(({ ended }) => ended));
  }
}
