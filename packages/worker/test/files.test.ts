import fs from 'node:fs';
import path from 'node:path';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { folder, quick, start } from '../../sdk/test/harness.ts';
import { endings, moved } from '../../sdk/test/outcomes.ts';

const image = ({ path }) => ({ headers: { 'content-type': 'image/png' }, body: `PNG${path}` });
const photo = { from: 'img@src', as: 'file' } as const;

async function exported(run, options) {
  const file = folder();
  await run.export({ ...options, files: file('files'), out: file('rows.jsonl'), onWarning() {} });
  const rows = fs
    .readFileSync(file('rows.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const written = fs.readdirSync(file('files'), { recursive: true, withFileTypes: true }).filter((one) => one.isFile());
  const read = (name) => name && fs.readFileSync(path.join(file('files'), name), 'utf8');
  return { rows: rows.map((row) => ({ ...row, photo: read(row.photo) })), files: written.length };
}

test("files are fetched past a crawl's bounds and its pages' rules, and only those that the rows name are written", async () => {
  const { steadfetch } = await start();
  const cdn = await startOrigin((hit) => ({ '/old': moved('/a'), '/gone': 404 })[hit.path] ?? image(hit), {
    ip: '127.0.0.2',
  });
  const items = ['/a#top', '/old', '/gone'].map((name) => `<li><img src="${cdn.url(name)}">`).join('');
  const site = await startOrigin((hit) => {
    if (hit.path === '/logo') return image(hit);
    return {
      body:
        hit.path === '/' ? '<h1>Cups</h1><a href="/p"></a>' : `<h1>Blue</h1><b data-logo="/logo"></b><ul>${items}</ul>`,
    };
  });
  const extract = {
    title: 'h1',
    logo: { from: 'b@data-logo', as: 'file' },
    items: { each: 'li', fields: { photo } },
  } as const;
  const policy = quick({ extract, expect: { fields: ['title'] }, store: 'data' });
  const run = await steadfetch.fetch([site.url()], { policy, follow: 'links', maxDepth: 1, include: ['/p'] });
  expect((await endings(run)).sort()).toEqual(['duplicate', 'http_status', 'ok', 'ok', 'ok', 'ok']);

  const row = (photo) => ({ photo, title: 'Blue', 'found_on.title': 'Cups' });
  expect(await exported(run, { rows: 'items', fields: ['photo', 'title', 'found_on.title'] })).toEqual({
    rows: [row('PNG/a'), row('PNG/a'), row(null)],
    files: 1,
  });
  expect(await exported(run, { rows: 'items', fields: ['photo', 'logo'] })).toMatchObject({ files: 2 });
  await expect(exported(run, { fields: ['found_on.titel'] })).rejects.toThrow('did you mean "found_on.title"');
});

test('a fleet fetches the files of a run that follows no links, and those of a rule that extract has added', async () => {
  const { steadfetch } = await start();
  const site = await startOrigin((hit) =>
    hit.path === '/' ? { body: '<img src="/a"><a href="/b"></a>' } : image(hit),
  );
  await steadfetch.work();
  const run = await steadfetch.enqueue([site.url()], { policy: quick({ extract: { photo } }) });
  await run.wait();
  expect(site.hits.map((hit) => hit.path)).toEqual(['/', '/a']);

  await run.extract({ policy: { defaults: { extract: { photo, sheet: { from: 'a@href', as: 'file' } } } } });
  await steadfetch.enqueue(null, { run: run.id });
  await run.wait();
  expect(site.hits.map((hit) => hit.path)).toEqual(['/', '/a', '/b']);
  expect((await exported(run, { rows: 'photo' })).rows).toMatchObject([{ photo: 'PNG/a' }]);
});
