import fs from 'node:fs';
import type http from 'node:http';
import path from 'node:path';
import { addressOf, ROBOTS, serve } from './origins.ts';
import { launchOf, titleOf } from './peers.ts';
import { type Launch, scratchFolder, start } from './processes.ts';
import { KINDS, type Kind } from './rough-web.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

export const GOODPUT_ENTRANTS = ['steadfetch', 'crawlee', 'scrapy'] as const;
type Entrant = (typeof GOODPUT_ENTRANTS)[number];

export interface GoodputOptions {
  entrants: Entrant[];
  seconds: number;
  percent: number;
}

/** One host's own account. Every request that won no page is wasted, but for a robots.txt that was served. */
interface Score {
  kind: Kind;
  pages: number;
  won: Set<number>;
  requests: number;
  insideHint: number;
  lastPageAt: number;
}

/** A request that comes this soon after a Retry-After may have been sent before it was read. */
const IN_FLIGHT_SECONDS = 0.25;

const sum = (scores: Score[], of: (score: Score) => number): number => scores.reduce((all, each) => all + of(each), 0);
const wonOf = (scores: Score[]): number => sum(scores, ({ won }) => won.size);
const wastedOf = (scores: Score[]): number => sum(scores, ({ requests }) => requests) - wonOf(scores);
const winnableOf = (scores: Score[]): number => sum(scores, ({ kind, pages }) => (kind.dead ? 0 : pages));
const lastOf = (scores: Score[]): number => Math.max(...scores.map(({ lastPageAt }) => lastPageAt));

function hostOf(score: Score, clock: () => number): http.RequestListener {
  const behave = score.kind.create();
  const visits = new Map<number, number>();
  const hints: { from: number; to: number }[] = [];
  let open = 0;
  return ({ url = '', socket }, response) => {
    if (url === '/robots.txt' && !score.kind.dead) return void response.end(ROBOTS);
    const [now, page] = [clock(), Number(url.slice(1))];
    const nth = (visits.get(page) ?? 0) + 1;
    visits.set(page, nth);
    score.requests++;
    if (hints.some(({ from, to }) => now > from && now < to)) score.insideHint++;
    const answer = behave({ now, page, nth, open });
    if (answer === 'reset') return void socket.resetAndDestroy();
    open++;
    setTimeout(() => {
      open--;
      if (socket.destroyed) return;
      if (answer.retryAfter) {
        hints.push({ from: clock() + IN_FLIGHT_SECONDS, to: clock() + answer.retryAfter });
        response.setHeader('retry-after', answer.retryAfter);
      }
      if (answer.status === 200 && !score.won.has(page)) {
        score.won.add(page);
        score.lastPageAt = clock();
      }
      response.writeHead(answer.status, { 'content-type': 'text/html; charset=utf-8' });
      response.end(`<html><h1>${answer.status} for page ${page}</h1></html>`);
    }, answer.ms ?? 0);
  };
}

async function race(
  entrant: Entrant,
  { seconds, percent }: GoodputOptions,
): Promise<{ scores: Score[]; ended: string }> {
  const scores = KINDS.flatMap((kind) =>
    Array.from({ length: kind.hosts }, (): Score => {
      const pages = Math.ceil((kind.pages * percent) / 100);
      return { kind, pages, won: new Set(), requests: 0, insideHint: 0, lastPageAt: 0 };
    }),
  );
  let began = 0;
  const clock = (): number => (performance.now() - began) / 1000;
  const addresses = scores.map((_, n) => addressOf(n));
  const origin = await serve(addresses, (n) => hostOf(scores[n] as Score, clock));

  // The hosts are mixed evenly, which suits an entrant that works through the list in order.
  const lines = scores.flatMap(({ pages }, n) =>
    Array.from({ length: pages }, (_, page) => ({
      at: page / pages,
      url: `http://${addresses[n]}:${origin.port}/${page}\n`,
    })),
  );
  const list = path.join(scratchFolder(), 'urls.txt');
  fs.writeFileSync(
    list,
    lines
      .sort((a, b) => a.at - b.at)
      .map(({ url }) => url)
      .join(''),
  );

  const run = async (launch: Launch): Promise<string> => {
    began = performance.now();
    const running = start(launch, seconds);
    const cost = await running.ended;
    if (cost.code) throw new Error(`${entrant} ended with ${cost.code}:\n${running.lastWords()}`);
    return cost.code === null ? 'stopped' : figure(cost.seconds, 1);
  };
  const ended = await (entrant === 'steadfetch'
    ? withServices(({ steadfetch }) => run(steadfetch(['fetch', list, '--allow-private'])))
    : run(launchOf(entrant, 'list', list, `${list}.jsonl`)));
  origin.close();
  return { scores, ended };
}

export async function goodput(options: GoodputOptions): Promise<void> {
  const races: { title: string; scores: Score[]; ended: string }[] = [];
  for (const entrant of options.entrants) {
    console.error(`${entrant}: for up to ${options.seconds} s`);
    races.push({ title: entrant === 'steadfetch' ? entrant : titleOf(entrant), ...(await race(entrant, options)) });
  }
  printTable(
    `A rough web, on default settings, as the hosts saw it. An entrant is stopped after ${options.seconds} s.`,
    races.map(({ title, scores, ended }) => ({
      entrant: title,
      'pages won': figure(wonOf(scores)),
      [`% of ${figure(winnableOf(scores))}`]: figure((100 * wonOf(scores)) / winnableOf(scores), 1),
      'requests wasted': figure(wastedOf(scores)),
      'for each page': figure(wastedOf(scores) / wonOf(scores), 2),
      'inside Retry-After': figure(sum(scores, ({ insideHint }) => insideHint)),
      'last page s': figure(lastOf(scores), 1),
      'exit s': ended,
    })),
  );
  printTable(
    'By kind of host: pages won / requests wasted / second of the last page',
    KINDS.map((kind) => {
      const row: Record<string, string> = { hosts: `${kind.hosts} × ${kind.name}` };
      for (const { title, scores } of races) {
        const own = scores.filter((score) => score.kind === kind);
        row.pages = figure(winnableOf(own));
        row[title] = `${wonOf(own)} / ${wastedOf(own)} / ${figure(lastOf(own))}`;
      }
      return row;
    }),
  );
}
