// Measures the `extract` command on the run `scale`, after its pages have been filled in.
import fs from 'node:fs';
import path from 'node:path';
import { start } from './processes.ts';
import type { Services } from './services.ts';
import { figure } from './table.ts';

const LIMIT_SECONDS = 3600;
const PARSER =
  "export const parse = (page: any): object => ({ text: page.select('p'), all: page.select(['p']).length });";

/** In order: new data for each page, the same through a parser on threads, and every page moved to `failed`. */
const KINDS = [
  { name: 'rules', defaults: { extract: { text: 'p', link: 'link@href' } }, fails: false },
  { name: 'a parser', defaults: { parser: 'parse' }, fails: false },
  { name: 'every page fails', defaults: { expect: { selector: 'table' } }, fails: true },
];

/** A row of figures for each kind. */
export async function measureExtract(
  { steadfetch, sql }: Services,
  urls: number,
  folder: string,
  nodeFlags?: string[],
): Promise<Record<string, string>[]> {
  fs.writeFileSync(path.join(folder, 'hooks.ts'), PARSER);
  const figures: Record<string, string>[] = [];
  for (const { name, defaults, fails } of KINDS) {
    fs.writeFileSync(path.join(folder, 'extract.json'), JSON.stringify({ defaults }));
    const words = [
      'extract',
      'scale',
      '--policy',
      'extract.json',
      ...('parser' in defaults ? ['--hooks', 'hooks.ts'] : []),
    ];
    const running = start({ ...steadfetch(words, nodeFlags), cwd: folder }, LIMIT_SECONDS);
    const { code, seconds, peakMb } = await running.ended;
    const { filled, ok } = await sql<{ filled: number; ok: number }>(
      "select coalesce(min(filled), -1)::int as filled, (select ok from steadfetch.runs where name = 'scale') from steadfetch.field_counts where name = 'text'",
    );
    if (code !== 0 || (fails ? ok !== 0 : filled !== urls))
      throw new Error(`extract with ${name} filled ${filled} pages, and ended with ${code}:\n${running.lastWords()}`);
    const row = { extract: name, URLs: figure(urls), s: figure(seconds, 1), MB: figure(peakMb) };
    console.error(JSON.stringify(row));
    figures.push(row);
  }
  return figures;
}
