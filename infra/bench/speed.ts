// The jobs that are timed against other tools: a list of pages, fields or articles from a list, and a crawl of one site.
import fs from 'node:fs';
import path from 'node:path';
import { type Page, readCorpus, readSite } from './corpus.ts';
import { addressesOf, addressOf, type Origin, startNginx, startSite, startSlowOrigin, writeList } from './origins.ts';
import { scratchFolder } from './processes.ts';
import { type Job, type RaceOptions, race } from './race.ts';
import { figure } from './table.ts';

/** `widths` are the concurrencies that calibration tries. */
export const VARIANTS = {
  many: { hosts: 200, delayMs: 0, widths: [16, 64, 256] },
  one: { hosts: 1, delayMs: 0, widths: [4, 16, 64] },
  slow: { hosts: 1000, delayMs: 500, widths: [256, 1024, 2048] },
};

interface ListOptions extends RaceOptions {
  pages: number;
  hosts?: number;
  docs?: string;
}

const bytesOf = (corpus: Page[], urls: number): number =>
  Array.from({ length: urls }, (_, n) => corpus[n % corpus.length]?.bytes ?? 0).reduce((a, b) => a + b);

const describe = (corpus: Page[], pages: number): string =>
  `${figure(pages)} distinct pages of ${figure(bytesOf(corpus, pages) / pages / 1000)} KB`;

function scratchFile(name: string, text = ''): string {
  const file = path.join(scratchFolder(), name);
  fs.writeFileSync(file, text);
  return file;
}

const policyFlags = (defaults: object): string[] => [
  '--policy',
  scratchFile('policy.json', JSON.stringify({ defaults })),
];

const raceOn = (origin: Origin, job: Job, options: RaceOptions): Promise<void> =>
  race(job, options).finally(() => void origin.close());

export async function speed(options: ListOptions & { variant: keyof typeof VARIANTS; policy?: string }): Promise<void> {
  const { delayMs, widths, ...variant } = VARIANTS[options.variant];
  const { pages, hosts = variant.hosts, policy } = options;
  const corpus = readCorpus(pages, 35_000, options.docs);
  const addresses = addressesOf(hosts);
  const origin = await (delayMs ? startSlowOrigin(corpus, addresses, delayMs) : startNginx(corpus, addresses));
  const list = scratchFile('urls.txt');
  const where = `${figure(hosts)} ${hosts === 1 ? 'host' : 'hosts'} ${delayMs ? `that take ${delayMs} ms` : 'of nginx'}`;
  const prepare: Job['prepare'] = (share) => {
    const urls = Math.ceil(pages * share);
    writeList(list, urls, hosts, corpus.length, origin);
    // A policy may keep the bodies elsewhere, or not at all.
    return { list, expected: { pages: urls, bytes: policy ? undefined : bytesOf(corpus, urls) } };
  };
  const title = `${describe(corpus, pages)} on ${where}${policy ? `, under ${policy}` : ''}`;
  await raceOn(origin, { name: 'list', title, widths, flags: policy ? ['--policy', policy] : [], prepare }, options);
}

const RULES = {
  // The last field takes every match, so each page has to be parsed to its end.
  extract: { what: 'Three CSS fields from', rules: { title: 'title', heading: 'h1', sections: ['h2'] } },
  article: { what: 'The title and the article of', rules: { title: 'title', article: '::article' } },
};

/** The same three selectors, each with a type. Most headings cannot be read, which is the costlier case. */
const TYPED_RULES = {
  title: { from: 'title', match: '\\w.*' },
  heading: { from: 'h1', as: 'date' },
  sections: { from: ['h2'], as: 'number' },
};

export async function extract(name: keyof typeof RULES, options: ListOptions & { typed?: boolean }): Promise<void> {
  const { pages, hosts = 100 } = options;
  const corpus = readCorpus(pages, 44_000, options.docs);
  const origin = await startNginx(corpus, addressesOf(hosts), { tls: true });
  const list = scratchFile('urls.txt');
  const prepare: Job['prepare'] = (share) => {
    writeList(list, Math.ceil(pages * share), hosts, corpus.length, origin);
    return { list, expected: { pages: Math.ceil(pages * share) } };
  };
  const title = `${options.typed ? 'Three typed fields from' : RULES[name].what} ${describe(corpus, pages)} on ${figure(hosts)} HTTPS hosts`;
  const flags = policyFlags({ store: 'data', extract: options.typed ? TYPED_RULES : RULES[name].rules });
  await raceOn(origin, { name, title, widths: [16, 64, 256], flags, caFile: origin.caFile, prepare }, options);
}

export async function site(options: RaceOptions & { docs?: string }): Promise<void> {
  const pages = readSite(options.docs);
  const origin = await startSite(pages);
  const list = scratchFile('urls.txt', `http://${addressOf(0)}:${origin.port}/index.html\n`);
  const bytes = [...pages.values()].reduce((sum, page) => sum + page.bytes, 0);
  const title = `A crawl of ${figure(pages.size)} pages of ${figure(bytes / pages.size / 1000)} KB on one host, 16 at once`;
  const flags = ['--follow', 'links', '--max-depth', '100', ...policyFlags({ max_concurrency: 16 })];
  const prepare: Job['prepare'] = () => ({ list, expected: { pages: pages.size } });
  await raceOn(origin, { name: 'site', title, widths: [16], flags, prepare }, options);
}
