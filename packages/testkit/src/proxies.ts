import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import { certificate, isLoopback, type Listener, listen } from './loopback.ts';

/** One thing that a proxy was asked for: a tunnel, or a request in absolute form. */
export interface Ask {
  user: string;
  password: string;
  /** `host:port`, as the client wrote it. */
  target: string;
}

/** Nothing lets it pass. */
export type Verdict = 'bad_credentials' | 'forbidden' | 'no_target' | 'hang_up' | 'silence' | undefined;
export type Judge = (ask: Ask) => Verdict;

export interface ProxyOptions {
  /** The default is http. An https proxy has `certificate(ip)`. */
  scheme?: 'http' | 'https' | 'socks5';
  /** Another loopback address than 127.0.0.1. Origins see it as `hit.from`. */
  ip?: string;
}

export interface TestProxy extends Listener {
  /** Refused ones too. */
  asks: Ask[];
  /** `credentials` is `user:password`, as it goes into the URL. */
  url(credentials?: string): string;
}

const STATUSES = { bad_credentials: 407, forbidden: 403, no_target: 502 };
const SOCKS_REPLIES = { bad_credentials: 2, forbidden: 2, no_target: 5 };

/** Null where the target is not there, or is not on loopback. */
async function reach(target: string, localAddress: string): Promise<net.Socket | null> {
  const [host = '', port] = target.split(':');
  if (!isLoopback(host)) return null;
  const socket = net.connect({ host: host === 'localhost' ? '127.0.0.1' : host, port: Number(port), localAddress });
  return once(socket, 'connect').then(
    () => socket,
    () => null,
  );
}

/** Acts on a verdict, with `refuse` to word a refusal. Returns the way to the target, if it is to be used. */
async function admit(
  verdict: Verdict,
  { target }: Ask,
  ip: string,
  client: Duplex,
  refuse: (why: keyof typeof STATUSES) => void,
): Promise<net.Socket | null> {
  if (verdict === 'hang_up') client.destroy();
  if (verdict === 'hang_up' || verdict === 'silence') return null;
  const upstream = verdict ? null : await reach(target, ip);
  if (!upstream) refuse(verdict ?? 'no_target');
  else if (client.destroyed) upstream.destroy();
  else {
    const cut = (): void => void upstream.destroy();
    client.once('close', cut);
    upstream.on('error', () => client.destroy()).once('close', () => client.off('close', cut));
  }
  return upstream;
}

function askOf(request: http.IncomingMessage, target: string): Ask {
  const login = Buffer.from(request.headers['proxy-authorization']?.split(' ')[1] ?? '', 'base64').toString();
  const colon = login.indexOf(':');
  return { user: login.slice(0, colon), password: login.slice(colon + 1), target };
}

function serveHttp(server: http.Server, judge: Judge, ip: string): http.Server {
  server.on('connect', async (request: http.IncomingMessage, client: Duplex) => {
    const ask = askOf(request, request.url ?? '');
    client.on('error', () => client.destroy());
    const upstream = await admit(judge(ask), ask, ip, client, (why) =>
      client.end(`HTTP/1.1 ${STATUSES[why]} No\r\n\r\n`),
    );
    if (!upstream) return void client.resume().on('end', () => client.destroy());
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    client.pipe(upstream).pipe(client);
  });
  return server.on('request', async (request: http.IncomingMessage, response: http.ServerResponse) => {
    const url = new URL(request.url ?? '', 'http://not-absolute.invalid');
    const ask = askOf(request, `${url.hostname}:${url.port || 80}`);
    const upstream = await admit(judge(ask), ask, ip, request.socket, (why) => {
      const error = why === 'no_target' ? 'connection_refused' : 'http_request_denied';
      response.writeHead(STATUSES[why], { 'proxy-status': `testkit; error=${error}` }).end();
    });
    if (!upstream) return;
    const headers = { ...request.headers, connection: 'close' };
    delete headers['proxy-authorization'];
    const options = { method: request.method, headers, createConnection: () => upstream };
    const forwarded = http.request(url, options, (answer) => {
      const { connection: _, ...passed } = answer.headers;
      answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode ?? 502, passed));
    });
    request.pipe(forwarded.on('error', () => response.destroy()));
  });
}

async function serveSocks(client: net.Socket, judge: Judge, ip: string): Promise<void> {
  const read = async (count: number): Promise<Buffer> => {
    for (;;) {
      const bytes: Buffer | null = count === 0 ? Buffer.alloc(0) : client.read(count);
      if (bytes?.length === count) return bytes;
      if (bytes || client.readableEnded) throw new Error('the client left');
      await once(client, 'readable');
    }
  };
  const counted = async (): Promise<Buffer> => read((await read(1)).readUInt8());

  if ((await read(1))[0] !== 5) throw new Error('not SOCKS5');
  const logsIn = (await counted()).includes(2);
  const ask = { user: '', password: '', target: '' };
  if (logsIn) {
    client.write(Buffer.of(5, 2));
    await read(1);
    ask.user = (await counted()).toString();
    ask.password = (await counted()).toString();
  }
  // SOCKS settles credentials before it names the target, so the judge sees none, and `asks` gets it later.
  const verdict = judge(ask);
  if (verdict === 'bad_credentials') return void client.end(logsIn ? Buffer.of(1, 1) : Buffer.of(5, 0xff));
  client.write(logsIn ? Buffer.of(1, 0) : Buffer.of(5, 0));

  const type = (await read(4))[3];
  const host = type === 3 ? (await counted()).toString() : (await read(type === 1 ? 4 : 16)).join('.');
  ask.target = `${host}:${(await read(2)).readUInt16BE()}`;
  const reply = (code: number): Buffer => Buffer.of(5, code, 0, 1, 0, 0, 0, 0, 0, 0);
  const upstream = await admit(verdict, ask, ip, client, (why) => client.end(reply(SOCKS_REPLIES[why])));
  if (!upstream) return void client.resume();
  client.write(reply(0));
  client.pipe(upstream).pipe(client);
}

/** Starts a proxy that does as `judge` says, until the test ends. It connects to loopback and nothing else. */
export async function startProxy(judge: Judge = () => undefined, options: ProxyOptions = {}): Promise<TestProxy> {
  const { scheme = 'http', ip = '127.0.0.1' } = options;
  const asks: Ask[] = [];
  const recording: Judge = (ask) => {
    asks.push(ask);
    return judge(ask);
  };
  const server =
    scheme === 'socks5'
      ? net.createServer((client) => serveSocks(client, recording, ip).catch(() => client.destroy()))
      : serveHttp(scheme === 'https' ? https.createServer(certificate(ip)) : http.createServer(), recording, ip);
  const listener = await listen(server, ip);
  return {
    ...listener,
    asks,
    url: (credentials) => `${scheme}://${credentials ? `${credentials}@` : ''}${listener.host}`,
  };
}
