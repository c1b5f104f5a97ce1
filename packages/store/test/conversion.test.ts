import { freshServices } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { inlineForm } from '../src/index.ts';
import { MIGRATIONS } from '../src/migrations/index.ts';
import { openStore, resultsOf } from './fixture.ts';
import data from './version-6.sql?raw';

const COLUMNS =
  'idem_key, run_id, url, final_url, http_status, content_type, html, raw, data::text, etag, changed, fetched_at';

async function versionSix() {
  const { env, sql } = await freshServices();
  await sql(`create schema steadfetch; ${MIGRATIONS.slice(0, 6).join('\n')} ${data}`);
  const pages = (from) =>
    sql(`select count(*), md5(string_agg((${COLUMNS})::text, '' order by idem_key)) from ${from}`);
  return { sql, url: env.DATABASE_URL, pages };
}

test("version 6 opens whole after an interrupted upgrade, with each body once and users' views at work", async () => {
  const { sql, url, pages } = await versionSix();
  const before = await pages('steadfetch.pages');
  await sql(`create function interrupt() returns trigger language plpgsql as $$ begin
      if (select done from steadfetch.conversion) > 0 then raise 'interrupted'; end if;
      return null; end $$;
    create trigger interrupt before update on steadfetch.urls execute function interrupt()`);
  await expect(openStore(url)).rejects.toThrow(/interrupted/);
  await expect(sql('select from mine')).rejects.toThrow(/is upgrading its tables/);
  await sql('drop trigger interrupt on steadfetch.urls');

  const warnings = [];
  const log = { warn: (_, message) => warnings.push(message) };
  const readArchived = async ({ source }) => ({ text: Buffer.from(source.file ?? source), raw: null });
  const [store] = await Promise.all([1, 2].map(() => openStore(url, { log, readArchived })));
  expect([await pages('steadfetch.pages'), await pages('mine')]).toEqual([before, before]);
  expect(await resultsOf(store, 2)).toMatchObject([
    { body: 'ä', body_base64: '5A==', change: 'same' },
    { body: null, body_base64: '5A==', change: 'same' },
    { body: 'tuesday3', data: { price: 1 }, change: 'same', changed: false },
    { body: null, change: 'same' },
    { body: 'shared' },
    { body: 'tuesday6', reason: 'invalid_content', change: null },
  ]);
  expect(await resultsOf(store, 3)).toMatchObject([
    { body: 'one.warc.gz', warc_offset: 312, change: 'new' },
    { body: 'its record', warc_file: null },
  ]);
  const form = inlineForm({ text: Buffer.from('ä'), raw: Buffer.from([0xe4]) });
  expect(
    await sql(`select form from steadfetch.bodies where text in ('ä', 'shared') order by text collate "C"`),
  ).toEqual([{ form: 'text' }, { form }]);

  expect(
    await sql(
      `select sum::int, has_column_privilege('public', 'steadfetch.pages', 'url', 'select') as granted from on_top`,
    ),
  ).toEqual([{ sum: 6001, granted: true }]);
  await sql('refresh materialized view concurrently counted');
  expect(
    warnings.filter((warning) => /was dropped: CREATE (TRIGGER my_trigger|INDEX my_index)/.test(warning)).length,
  ).toBeGreaterThan(1);
});

test.each([
  ['alter table steadfetch.pages add words tsvector', /your column words/],
  ['alter table steadfetch.pages enable row level security', /row security/],
])('the upgrade refuses, and changes nothing, where a view could not keep what `%s` made', async (change, message) => {
  const { sql, url } = await versionSix();
  await sql(change);
  await expect(openStore(url)).rejects.toThrow(message);
  expect(await sql('select max(version) from steadfetch.migrations')).toEqual([{ max: 6 }]);
});
