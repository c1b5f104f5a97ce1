import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { freePort, until } from '../../packages/testkit/src/servers.ts';
import type { Page } from './corpus.ts';
import { scratchFolder } from './processes.ts';

/** On each of its addresses, `/N/anything` is page N of the corpus, gzipped. */
export interface Origin {
  port: number;
  /** Its certificate, if it speaks HTTPS. */
  caFile?: string;
  close(): unknown;
}

export const ROBOTS = 'User-agent: *\nDisallow: /private/\n';

/** The `n`th loopback address from 127.1.0.1, leaving out those that end in 0 or 255. */
export function addressOf(n: number): string {
  const block = Math.floor(n / 254);
  return `127.${1 + (block >> 8)}.${block & 255}.${1 + (n % 254)}`;
}

export const addressesOf = (hosts: number): string[] => Array.from({ length: hosts }, (_, n) => addressOf(n));

/** The URLs take the hosts in turn, and start the corpus again when it runs out. */
export function writeList(file: string, urls: number, hosts: number, pages: number, origin: Origin): void {
  const scheme = origin.caFile ? 'https' : 'http';
  const urlOf = (_: unknown, n: number): string =>
    `${scheme}://${addressOf(n % hosts)}:${origin.port}/${n % pages}/${n}.html\n`;
  fs.writeFileSync(file, Array.from({ length: urls }, urlOf).join(''));
}

export const startNginx = (corpus: Page[], addresses: string[], { tls = false } = {}): Promise<Origin> =>
  serveFiles(new Map(corpus.map((page, n) => [`${n}.html`, page])), addresses, tls, 'rewrite ^/(\\d+)/ /$1.html;');

/** One host, with each page at its own path. */
export const startSite = (pages: Map<string, Page>): Promise<Origin> => serveFiles(pages, [addressOf(0)], false, '');

/** Writes one certificate for all the addresses, and returns nginx's lines for it. */
function certify(folder: string, addresses: string[]): string {
  const key = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem'.split(' ');
  const names = ['-subj', '/CN=benchmark', '-addext', `subjectAltName=${addresses.map((ip) => `IP:${ip}`).join()}`];
  execFileSync('openssl', ['req', '-x509', '-days', '2', ...key, ...names], { cwd: folder, stdio: 'ignore' });
  return 'ssl_certificate cert.pem; ssl_certificate_key key.pem; ssl_protocols TLSv1.2 TLSv1.3;';
}

async function serveFiles(pages: Map<string, Page>, addresses: string[], tls: boolean, rules: string): Promise<Origin> {
  const [folder, port] = [scratchFolder(), await freePort()];
  for (const [name, { gzipped }] of pages) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, `${name}.gz`), gzipped);
  }
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path temp;`);
  fs.writeFileSync(
    path.join(folder, 'nginx.conf'),
    `daemon off; pid nginx.pid; error_log stderr; worker_processes 1; worker_rlimit_nofile 16384;
    events { worker_connections 16000; }
    http {
      access_log off; sendfile on; tcp_nopush on; keepalive_requests 1000000; ${temporary.join(' ')}
      types {} default_type "text/html; charset=utf-8";
      server {
        ${addresses.map((address) => `listen ${address}:${port} ${tls ? 'ssl' : ''} backlog=4096;`).join('\n')}
        root "${folder}"; gzip_static always; gunzip on;
        ${rules} ${tls ? certify(folder, addresses) : ''}
        location = /robots.txt { default_type text/plain; return 200 ${JSON.stringify(ROBOTS)}; }
      }
    }`,
  );
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf'], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const close = (): boolean => nginx.kill();
  process.on('exit', close);
  await once(nginx, 'spawn').catch(() => Promise.reject(new Error('nginx is not on PATH; install it to go on')));
  const robots = `http://${addressOf(0)}:${port}/robots.txt`;
  await until(
    'nginx to answer',
    () =>
      fetch(robots).then(
        (response) => response.text(),
        () => null,
      ),
    10,
  );
  return { port, close, caFile: tls ? path.join(folder, 'cert.pem') : undefined };
}

/** One server in this process for each address, all on one port. */
export async function serve(addresses: string[], handlerOf: (n: number) => http.RequestListener): Promise<Origin> {
  const port = await freePort();
  const servers = addresses.map((host, n) =>
    http.createServer({ keepAliveTimeout: 75_000 }, handlerOf(n)).listen({ host, port, backlog: 4096 }),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return { port, close: () => servers.map((server) => server.close().closeAllConnections()) };
}

/** Every answer takes `delayMs`, robots.txt too. nginx cannot wait without a module from elsewhere. */
export function startSlowOrigin(corpus: Page[], addresses: string[], delayMs: number): Promise<Origin> {
  const answer: http.RequestListener = ({ url = '' }, response) => {
    const page = corpus[Number(url.split('/')[1])];
    response.setHeader('content-type', page ? 'text/html; charset=utf-8' : 'text/plain');
    if (page) response.setHeader('content-encoding', 'gzip');
    response.end(page?.gzipped ?? ROBOTS);
  };
  return serve(addresses, () => (request, response) => setTimeout(answer, delayMs, request, response));
}
