import path from 'node:path';
import { addressesOf, addressOf, type Origin, ROBOTS, serve } from './origins.ts';
import { measure, scratchFolder, start } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

export interface CrawlOptions {
  pages: number[];
  /** The sizes for `links`. It writes 50 rows a page, so these are smaller. */
  linkPages: number[];
  nodeFlag?: string[];
}

const HOSTS = 20;
const LINKS = 50;
/** Of a page's links, these many lead down a tree that reaches every page. The rest lead anywhere on its host. */
const CHILDREN = 10;
const LONGEST_SECONDS = 7200;

/** Page `n` of a host that has `pages`. Links that lead anywhere are the worst case for a cache and for depths. */
function pageOf(n: number, pages: number): string {
  const links = Array.from({ length: LINKS }, (_, i) => {
    const child = n * CHILDREN + i + 1;
    const to = i < CHILDREN && child < pages ? child : (Math.imul(n * LINKS + i, 0x9e3779b1) >>> 0) % pages;
    return `<li><a href="/pages/${to}.html">Page ${to}</a>`;
  });
  return `<!doctype html><title>Page ${n}</title><ul>${links.join('')}</ul>`;
}

const startSites = (pagesEach: number): Promise<Origin> =>
  serve(addressesOf(HOSTS), () => ({ url = '' }, response) => {
    const [, n] = /^\/pages\/(\d+)\.html$/.exec(url) ?? [];
    response.setHeader('content-type', n ? 'text/html; charset=utf-8' : 'text/plain');
    response.end(n ? pageOf(Number(n), pagesEach) : ROBOTS);
  });

type Figures = Record<string, number>;

/** Measures a crawl, or with `checkLinks` the command `links` after one. */
async function round(wanted: number, checkLinks: boolean, { nodeFlag }: CrawlOptions): Promise<Figures> {
  const pagesEach = Math.ceil(wanted / HOSTS);
  const origin = await startSites(pagesEach);
  const inputs = Array.from({ length: HOSTS }, (_, n) => `http://${addressOf(n)}:${origin.port}/pages/0.html`);
  return withServices(async ({ steadfetch, sql, cpuSeconds }): Promise<Figures> => {
    const flags = ['--run', 'crawl', '--allow-private', '--follow', 'links', '--max-depth', '100'];
    if (checkLinks) flags.push('--check-links');
    const postgresBefore = cpuSeconds().postgres;
    const crawling = start(steadfetch(['fetch', ...inputs, ...flags], nodeFlag), LONGEST_SECONDS);
    const crawl = await crawling.ended;
    const postgresSeconds = cpuSeconds().postgres - postgresBefore;
    const { ok } = await sql<{ ok: number }>('select ok from steadfetch.runs');
    if (crawl.code !== 0 || ok !== pagesEach * HOSTS)
      throw new Error(`the crawl stored ${ok} of ${pagesEach * HOSTS} pages:\n${crawling.lastWords()}`);
    if (checkLinks) {
      const out = path.join(scratchFolder(), 'links.csv.gz');
      const links = await measure(steadfetch(['links', 'crawl', '--out', out], nodeFlag), LONGEST_SECONDS);
      return { pages: ok, 'crawl s': crawl.seconds, 'links s': links.seconds, 'links MB': links.peakMb };
    }
    return {
      pages: ok,
      'pages/s': ok / crawl.seconds,
      'own µs a page': (crawl.cpuSeconds * 1e6) / ok,
      'Postgres µs a page': (postgresSeconds * 1e6) / ok,
      'crawl MB': crawl.peakMb,
    };
  }).finally(() => origin.close());
}

async function compare(title: string, sizes: number[], checkLinks: boolean, options: CrawlOptions): Promise<void> {
  const rounds: Figures[] = [];
  for (const pages of sizes) rounds.push(await round(pages, checkLinks, options));
  const rowOf = (figures: Figures, text: (value: number, name: string) => string): Record<string, string> =>
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, text(value, name)]));
  const rows = rounds.map((figures) => rowOf(figures, (value) => figure(value)));
  const [first, last] = [rounds[0], rounds.at(-1)];
  if (first && last && first !== last)
    rows.push(rowOf(last, (value, name) => `× ${figure(value / Number(first[name]), 2)}`));
  printTable(title, rows);
}

export async function crawl(options: CrawlOptions): Promise<void> {
  const title = `One fetch crawls ${HOSTS} hosts, whose pages have ${LINKS} links each. MB are peaks.`;
  await compare(title, options.pages, false, options);
  await compare('The same with --check-links, and then `links` writes every row.', options.linkPages, true, options);
}
