// Measures each kind of export of the run `scale`, whose pages SQL fills in.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { start } from './processes.ts';
import type { Services } from './services.ts';
import { figure } from './table.ts';

const PARAGRAPHS = Array.from({ length: 14 }, (_, n) => `<p>${createHash('sha256').update(`${n}`).digest('hex')}</p>`);
/** About 1 KB, so that the figures show the cost of a URL and not that of its bytes. */
export const HTML = `<html>${PARAGRAPHS.join('')}</html>`;
const LIMIT_SECONDS = 3600;

/**
 * Gives every URL a page, in about the order in which it would have got it. Each has a body and a canonical link of its
 * own, which is the most that `--unique` can have to remember, and two items in its data.
 */
const FILL = `do $$ begin
  truncate steadfetch.responses, steadfetch.bodies;
  with filled as (
    update steadfetch.urls set state = 'ok', attempts = 1, http_status = 200, size = ${HTML.length + 200}
    returning run, seq, '<link rel="canonical" href="/canonical/' || seq || '">${HTML}' as text
  ), bodies as (
    insert into steadfetch.bodies (digest, form, text) select sha256(text::bytea), 'text', text from filled order by seq
  )
  insert into steadfetch.responses (run, seq, accepted, http_status, content_type, digest, form, data, change, fetched_at)
  select run, seq, true, 200, 'text/html; charset=utf-8', sha256(text::bytea), 'text',
    json_build_object('price', seq, 'items', json_build_array(
      json_build_object('name', 'cup ' || seq, 'price', 2.5), json_build_object('name', 'jug ' || seq, 'price', null))),
    'new', now()
  from filled order by seq;
  update steadfetch.runs set ok = total, state = 'done';
end $$`;

/** A run `before` to compare with. Of every ten of its pages, one has another URL and one other data. */
const EARLIER_RUN = `do $$ begin
  insert into steadfetch.runs (name, queue, state, total, ok) select 'before', queue, state, total, ok from steadfetch.runs;
  create temp table earlier as select * from steadfetch.urls order by seq;
  update earlier set run = run + 1, url = url || case when seq % 10 = 0 then '/gone' else '' end,
    key = sha256(convert_to('before:' || url || case when seq % 10 = 0 then '/gone' else '' end, 'UTF8'));
  insert into steadfetch.urls select * from earlier;
  insert into steadfetch.responses (run, seq, accepted, http_status, data, change, fetched_at)
  select run + 1, seq, true, 200, data, 'new', now() from steadfetch.responses order by seq;
  update steadfetch.responses set change = case seq % 10 when 0 then 'new' when 1 then 'changed' else 'same' end
  where run = (select id from steadfetch.runs where name = 'scale');
  update steadfetch.runs set options = options || '{"since": "before"}' where name = 'scale';
end $$`;

/** On the pages that are gone both items had other names, and on those that changed the cup had another price. */
const EARLIER_ITEMS = `update steadfetch.responses
  set data = case seq % 10 when 0 then replace(data::text, '"name" : "', '"name" : "old ') else replace(data::text, '2.5', '2.4') end::json
  where run = (select id from steadfetch.runs where name = 'before') and seq % 10 <= 1`;

interface Kind {
  flags: string;
  /** How many rows it writes for so many URLs. */
  rows?(urls: number): number;
  /** SQL to run first. */
  needs?: string;
}

const KINDS: Kind[] = [
  { flags: '--out out.jsonl' },
  { flags: '--out out.csv' },
  { flags: '--out out.parquet' },
  { flags: '--fields url,body --out out.parquet' },
  { flags: '--rows items --out out.parquet', rows: (urls) => 2 * urls },
  { flags: '--join urls.txt --out out.csv' },
  { flags: '--unique --out out.jsonl' },
  { flags: '--files files --out out.csv' },
  { flags: '--unique --files files --out out.parquet' },
  {
    flags: '--changed --out out.jsonl',
    rows: (urls) => 2 * Math.floor(urls / 10) + Math.ceil(urls / 10),
    needs: EARLIER_RUN,
  },
  {
    flags: '--changed --rows items --key name --out out.csv',
    rows: (urls) => 4 * Math.floor(urls / 10) + Math.ceil(urls / 10),
    needs: EARLIER_ITEMS,
  },
];

/** A row of figures for each kind. `folder` holds the run's input as `urls.txt`. */
export async function measureExports(
  { steadfetch, sql }: Services,
  urls: number,
  folder: string,
  nodeFlags?: string[],
): Promise<Record<string, string>[]> {
  await sql(FILL);
  const figures: Record<string, string>[] = [];
  for (const { flags, rows = (all: number): number => all, needs } of KINDS) {
    if (needs) await sql(needs);
    const words = flags.split(' ');
    const running = start({ ...steadfetch(['export', 'scale', ...words], nodeFlags), cwd: folder }, LIMIT_SECONDS);
    const { code, seconds, peakMb } = await running.ended;
    if (code !== 0 || !running.lastWords().includes(`wrote ${figure(rows(urls))} `))
      throw new Error(
        `export ${flags} should write ${rows(urls)} rows, and ended with ${code}:\n${running.lastWords()}`,
      );
    const out = path.join(folder, `${words.at(-1)}`);
    const fileMb = fs.statSync(out).size / 1e6;
    for (const written of [out, path.join(folder, 'files')]) fs.rmSync(written, { recursive: true, force: true });
    const row = {
      export: flags,
      URLs: figure(urls),
      s: figure(seconds, 1),
      MB: figure(peakMb),
      'file MB': figure(fileMb),
    };
    console.error(JSON.stringify(row));
    figures.push(row);
  }
  return figures;
}
