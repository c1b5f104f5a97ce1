// What a nightly job costs when little has changed, with Postgres some way off.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { addressesOf, addressOf, ROBOTS, serve } from './origins.ts';
import { scratchFolder, start } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

interface NightsOptions {
  pages: number;
  nights: number;
  hosts: number;
}

const LIMIT_SECONDS = 3600;
const ROUND_TRIP_MS = 10;
/** One page in this many changes each night. */
const CHANGE_EVERY = 50;
const SITEMAP_URLS = 25_000;
const FILLER = '<p>The same words stand on every page of this shop.</p>'.repeat(100);

/** A way to Postgres on which every round trip takes `ROUND_TRIP_MS` longer. */
async function distant(databaseUrl: string): Promise<{ url: string; close(): void }> {
  const url = new URL(databaseUrl);
  const target = { host: url.hostname, port: Number(url.port), noDelay: true };
  const relay = (from: net.Socket, to: net.Socket): void => {
    from.on('data', (bytes) => setTimeout(() => to.write(bytes), ROUND_TRIP_MS / 2));
    from.on('close', () => setTimeout(() => to.end(), ROUND_TRIP_MS / 2)).on('error', () => {});
  };
  const server = net.createServer({ noDelay: true }, (client) => {
    const postgres = net.connect(target);
    relay(client, postgres);
    relay(postgres, client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.host = `127.0.0.1:${(server.address() as net.AddressInfo).port}`;
  return { url: url.href, close: () => server.close() };
}

/** A shop with a sitemap. A page's price, its `ETag` and its `lastmod` all count its changes. */
async function startShop(pages: number, hosts: number) {
  const shop = { night: 1, requests: 0 };
  const versionOf = (page: number): number => Math.floor((shop.night + page) / CHANGE_EVERY);
  const urlOf = (page: number): string => `http://${addressOf(page % hosts)}:${origin.port}/p/${page}`;
  const entries = (count: number, entry: (n: number) => string): string =>
    Array.from({ length: count }, (_, n) => entry(n)).join('');
  const sitemap = (first: number): string =>
    `<urlset>${entries(Math.min(SITEMAP_URLS, pages - first), (n) => `<url><loc>${urlOf(first + n)}</loc><lastmod>${2000 + versionOf(first + n)}</lastmod></url>`)}</urlset>`;
  const index = (): string =>
    `<sitemapindex>${entries(Math.ceil(pages / SITEMAP_URLS), (n) => `<sitemap><loc>/map/${n * SITEMAP_URLS}</loc></sitemap>`)}</sitemapindex>`;
  const addresses = addressesOf(hosts);
  const origin = await serve(addresses, () => ({ url = '', headers }, response) => {
    const [, kind, number] = url.split('/');
    if (kind !== 'p')
      return response.end(kind === 'map' ? sitemap(Number(number)) : kind === 'index' ? index() : ROBOTS);
    shop.requests++;
    const version = versionOf(Number(number));
    const etag = `"${version}"`;
    if (headers['if-none-match'] === etag) return response.writeHead(304).end();
    return response.writeHead(200, { etag, 'content-type': 'text/html' }).end(`<b>${version}</b>${url}${FILLER}`);
  });
  const list = (): string => entries(pages, (page) => `${urlOf(page)}\n`);
  return Object.assign(shop, {
    list,
    index: `sitemap:http://${addressOf(0)}:${origin.port}/index`,
    close: origin.close,
  });
}

/** A night is measured if it has a name. */
interface Night {
  name?: string;
  input: 'sitemap' | 'list';
  since: boolean;
  maxAge?: boolean;
}

async function measure(pages: number, hosts: number, series: Night[]): Promise<Record<string, string>[]> {
  const [folder, shop] = [scratchFolder(), await startShop(pages, hosts)];
  fs.writeFileSync(path.join(folder, 'urls.txt'), shop.list());
  return withServices(async ({ steadfetch, env, sql }) => {
    const postgres = await distant(env.DATABASE_URL);
    const figures: Record<string, string>[] = [];
    try {
      for (const { name, input, since, maxAge } of series) {
        const defaults = { extract: { price: 'b' }, max_age_seconds: maxAge ? 604_800 : 0 };
        fs.writeFileSync(
          path.join(folder, 'policy.json'),
          JSON.stringify({ allow_private: ['127.0.0.0/8'], defaults }),
        );
        const run = `shop-${shop.night}`;
        const words = ['fetch', input === 'list' ? 'urls.txt' : shop.index, '--run', run, '--policy', 'policy.json'];
        const launch = steadfetch(since ? [...words, '--since', 'shop-*'] : words);
        shop.requests = 0;
        const running = start({ ...launch, env: { ...env, DATABASE_URL: postgres.url }, cwd: folder }, LIMIT_SECONDS);
        const { code, seconds, peakMb } = await running.ended;
        const { ok, changed } = await sql<{ ok: number; changed: number }>(
          `select count(*)::int as ok, count(*) filter (where change = 'changed')::int as changed
           from steadfetch.results where run_id = '${run}' and state = 'ok'`,
        );
        if (code !== 0 || ok !== pages)
          throw new Error(`${run} has ${ok} pages, and ended with ${code}:\n${running.lastWords()}`);
        shop.night++;
        if (!name) continue;
        const row = { night: name, hosts: figure(hosts), requests: figure(shop.requests), changed: figure(changed) };
        figures.push({ ...row, s: figure(seconds, 1), MB: figure(peakMb) });
        console.error(JSON.stringify(figures.at(-1)));
      }
      return figures;
    } finally {
      postgres.close();
      shop.close();
    }
  });
}

export async function nights({ pages, nights: last, hosts }: NightsOptions): Promise<void> {
  const usual = { input: 'sitemap', since: true } as const;
  const oneSite = await measure(pages, 1, [
    { ...usual, name: 'the first' },
    { ...usual, name: 'night 2, of 304s' },
    { ...usual, name: 'night 3, under max_age_seconds', maxAge: true },
    ...Array.from({ length: Math.max(0, last - 5) }, () => ({ ...usual, maxAge: true })),
    { ...usual, name: 'the last but one, under max_age_seconds', maxAge: true },
    { ...usual, name: `night ${Math.max(last, 5)}, of 304s` },
  ]);
  const manySites = await measure(pages, hosts, [
    { input: 'list', since: false, name: 'a plain list' },
    { input: 'list', since: true, name: 'the list with --since' },
  ]);
  printTable(`${figure(pages)} pages, 2% changed each night, Postgres ${ROUND_TRIP_MS} ms away`, [
    ...oneSite,
    ...manySites,
  ]);
}
