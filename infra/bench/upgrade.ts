import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { measure } from './processes.ts';
import { withServices } from './services.ts';
import { figure, printTable } from './table.ts';

const MIGRATIONS = 'packages/store/src/migrations';

/** Ten nights of one list. A fifth of the bodies are new each night, and each is half random text. */
const versionSix = (pages: number, kilobytes: number): string[] => [
  'create schema steadfetch',
  ...fs
    .readdirSync(MIGRATIONS)
    .filter((name) => /^00[1-6]-/.test(name))
    .map((name) => fs.readFileSync(path.join(MIGRATIONS, name), 'utf8')),
  `create table steadfetch.migrations (version int primary key, applied_at timestamptz default now());
   insert into steadfetch.migrations select generate_series(1, 6)`,
  `insert into steadfetch.runs (name, queue, state, total, ok, closed_at)
   select 'night-' || n, 'steadfetch-fetch', 'done', ${pages / 10}, ${pages / 10}, now() from generate_series(1, 10) n`,
  `insert into steadfetch.urls (run, seq, lane, priority, depth, attempts, http_status, size, key, url, variant, host, state)
   select id, seq, id, 0, 0, 1, 200, ${kilobytes * 1000}, sha256(convert_to(name || ':' || url, 'UTF8')), url, '', 'shop.invalid', 'ok'
   from steadfetch.runs, generate_series(1, total) seq, concat('https://shop.invalid/products/', seq) url`,
  `insert into steadfetch.pages (idem_key, run_id, url, final_url, http_status, content_type, html, data, changed, fetched_at)
   select encode(key, 'hex'), 'night-' || run, url, url, 200, 'text/html', concat(seq, ' ', (run + seq) / 5, filler),
     json_build_object('title', 'A product', 'price', seq), true, now()
   from steadfetch.urls, (select string_agg(md5(n::text) || repeat(' ', 32), '') as filler from generate_series(1, ${kilobytes * 16}) n) f`,
  'checkpoint',
];

export function upgrade({ pages, kilobytes }: { pages: number; kilobytes: number }): Promise<void> {
  return withServices(async ({ steadfetch, sql }) => {
    for (const statement of versionSix(pages, kilobytes)) await sql(statement);
    const megabytes = async (): Promise<number> =>
      (await sql<{ mb: number }>('select pg_database_size(current_database())::float8 / 1e6 as mb')).mb;
    const before = await megabytes();
    let peak = before;
    let running = true;
    const upgrading = measure(steadfetch(['status'])).finally(() => (running = false));
    for (; running; await sleep(500)) peak = Math.max(peak, await megabytes());
    const { seconds } = await upgrading;
    const { kept } = await sql<{ kept: string }>('select count(html) as kept from steadfetch.pages');
    if (Number(kept) !== pages) throw new Error(`${kept} of ${pages} pages have their bodies after the upgrade`);
    printTable(`The upgrade of ${figure(pages)} pages of ${kilobytes} KB.`, [
      {
        seconds: figure(seconds),
        'MB before': figure(before),
        'MB at most': figure(peak),
        'MB after': figure(await megabytes()),
      },
    ]);
  });
}
