import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startResolver } from '../../packages/testkit/src/resolver.ts';
import { freePort } from '../../packages/testkit/src/servers.ts';
import { addressOf, ROBOTS } from './origins.ts';
import { scratchFolder, start } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

export interface NamesOptions {
  hosts: number;
  nodeFlag?: string[];
}

interface Lap {
  ok: number;
  seconds: number;
  openBreakers: number;
}

/** A certificate lists its addresses, so this many hosts share one, to keep it as small as a real one. */
const HOSTS_PER_CERTIFICATE = 50;
const SLOWEST_RATIO = 1.5;
const PAGE = `<!doctype html><title>A page</title>${'<p>Some words.</p>'.repeat(100)}`;

const isSilent = (n: number): boolean => n % 50 === 25;
const nameOf = (n: number): string => `${isSilent(n) ? 'silent' : 'host'}${n}.bench.test`;

function issue(file: string, subject: string, more: string[]): https.ServerOptions {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', `${file}.key`];
  execFileSync('openssl', ['req', '-x509', '-days', '2', '-subj', subject, '-out', file, ...key, ...more], {
    stdio: 'pipe',
  });
  return { cert: fs.readFileSync(file), key: fs.readFileSync(`${file}.key`) };
}

/** Each host listens on a loopback address of its own. */
async function startHosts(count: number, root: string): Promise<{ port: number; close(): void }> {
  const port = await freePort();
  const listeners: net.Server[] = [];
  issue(root, '/CN=bench root', []);
  for (let first = 0; first < count; first += HOSTS_PER_CERTIFICATE) {
    const addresses = Array.from({ length: Math.min(HOSTS_PER_CERTIFICATE, count - first) }, (_, n) =>
      addressOf(first + n),
    );
    const names = `subjectAltName=DNS:*.bench.test,${addresses.map((address) => `IP:${address}`).join()}`;
    const identity = issue(`${root}.leaf`, '/CN=bench', ['-CA', root, '-CAkey', `${root}.key`, '-addext', names]);
    const server = https.createServer(identity, ({ url }, response) => {
      // Each host has one page, and its connection would otherwise hold a file descriptor for seconds more.
      if (url === '/robots.txt') response.end(ROBOTS);
      else response.writeHead(200, { 'content-type': 'text/html', connection: 'close' }).end(PAGE);
    });
    for (const host of addresses) {
      const listener = net.createServer({ noDelay: true }, (socket) => server.emit('connection', socket));
      await once(listener.listen({ host, port }), 'listening');
      listeners.push(listener);
    }
  }
  return { port, close: () => listeners.map((listener) => listener.close()) };
}

/** The clock stops at the last healthy page, since the silent names are retried until they are given up on. */
function lap(urls: string[], healthy: number, env: Record<string, string>, nodeFlags?: string[]): Promise<Lap> {
  const list = path.join(scratchFolder(), 'urls.txt');
  fs.writeFileSync(list, urls.join('\n'));
  // The names share one domain so that one certificate covers them, but they stand for unrelated sites.
  const policy = `${list}.yaml`;
  fs.writeFileSync(policy, 'defaults: { max_domain_concurrency: 100000 }');
  return withServices(async ({ steadfetch, sql }) => {
    const launch = steadfetch(['fetch', list, '--allow-private', '--policy', policy], nodeFlags);
    const began = performance.now();
    const { child, ended } = start({ ...launch, env: { ...launch.env, ...env } });
    let [ok, running] = [0, true];
    ended.then(() => (running = false));
    for (let last = false; ok < healthy && !last; ) {
      last = !running;
      await sleep(100);
      // The table does not exist until the command has migrated the database.
      ok = (await sql<{ ok: number }>('select ok from steadfetch.runs').catch(() => undefined))?.ok ?? 0;
    }
    const seconds = (performance.now() - began) / 1000;
    child.kill('SIGTERM');
    await ended;
    const [node = '', ...args] = steadfetch(['hosts', '--json', '--limit', '5000']).command;
    const listed = JSON.parse(execFileSync(node, args, { env: launch.env, maxBuffer: 2 ** 26 }).toString());
    const states: { host: string; breaker: string }[] = listed.hosts ?? listed;
    const open = states.filter(({ host, breaker }) => breaker === 'open' && !host.startsWith('silent'));
    return { ok, seconds, openBreakers: open.length };
  });
}

export async function names({ hosts, nodeFlag }: NamesOptions): Promise<void> {
  const root = path.join(scratchFolder(), 'root.pem');
  const { port, close } = await startHosts(hosts, root);
  const resolver = await startResolver(async (name) => {
    const n = Number(/^(?:host|silent)(\d+)\.bench\.test$/.exec(name)?.[1]);
    if (isSilent(n)) return { fault: 'silence' };
    await sleep(100 + ((n * 37) % 201 || 0));
    return n < hosts ? { addresses: [addressOf(n)] } : {};
  });
  const env = { NODE_EXTRA_CA_CERTS: root, STEADFETCH_DNS: resolver.address };
  const all = Array.from({ length: hosts }, (_, n) => n);
  const healthy = all.filter((n) => !isSilent(n));
  const urlOf = (host: string): string => `https://${host}:${port}/`;
  const byAddress = await lap(healthy.map(addressOf).map(urlOf), healthy.length, env, nodeFlag);
  const byName = await lap(all.map(nameOf).map(urlOf), healthy.length, env, nodeFlag);
  resolver.close();
  close();

  const rowOf = (how: string, { ok, seconds, openBreakers }: Lap): Record<string, string> => ({
    hosts: how,
    'healthy pages': `${figure(ok)} of ${figure(healthy.length)}`,
    'healthy breakers open': figure(openBreakers),
    seconds: figure(seconds, 1),
    ratio: figure(seconds / byAddress.seconds, 2),
  });
  const title = `${figure(hosts)} HTTPS hosts; names take 100 to 300 ms, and 2% are silent`;
  printTable(title, [rowOf('by address', byAddress), rowOf('by name', byName)]);
  if (byName.ok < healthy.length || byName.openBreakers > 0 || byName.seconds > SLOWEST_RATIO * byAddress.seconds)
    throw new Error(`wanted every healthy page, no healthy breaker open, and a ratio of at most ${SLOWEST_RATIO}`);
}
