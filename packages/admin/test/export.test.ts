import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { startOrigin } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { SteadfetchError, UsageError } from '../../sdk/src/index.ts';
import { collect, folder, quick, start } from '../../sdk/test/harness.ts';

const linesOf = (text) =>
  text
    .toString()
    .replace(/^\ufeff/, '')
    .trimEnd()
    .split(/\r?\n/);

test('a sheet comes back with its own rows, columns and results', async () => {
  const { steadfetch } = await start();
  const file = folder();
  const site = await startOrigin(({ path }) => (path === '/gone' ? 404 : { body: `<b>=1+${path.slice(1)}</b>` }));
  const rows = [
    ['a', site.url('/1')],
    ['b', 'no link'],
    ['c', site.url('/gone')],
    ['d', site.url('/1#again')],
    ['e', site.url('/2')],
  ];
  const sheet = file('sheet.csv', ['sku;Link', ...rows.map((row) => row.join(';'))].join('\n'));
  const run = await steadfetch.fetch({ files: [sheet] }, { policy: quick({ extract: { price: 'b' } }) });
  const exported = async (name, options) => {
    await run.export({ out: file(name), ...options });
    return fs.readFileSync(file(name));
  };

  expect(linesOf(gunzipSync(await exported('all.jsonl.gz'))).map((line) => JSON.parse(line))).toEqual(
    await collect(run.results()),
  );
  const joined = linesOf(await exported('joined.jsonl', { join: sheet })).map((line) => JSON.parse(line));
  expect(joined.map(({ meta, state, data }) => [meta.sku, state, data.price])).toEqual([
    ['a', 'ok', '=1+1'],
    ['b', 'rejected', undefined],
    ['c', 'failed', undefined],
    ['d', 'ok', '=1+1'],
    ['e', 'ok', '=1+2'],
  ]);
  expect(await run.export({ out: file('rejects.csv'), join: sheet, state: 'rejected' })).toBe(1);

  const csv = (await exported('all.csv')).toString();
  expect(csv).toContain("'=1+2");
  expect(csv).not.toContain('<b>');
  expect(linesOf(await exported('some.csv', { fields: ['url', 'body'], state: 'ok' }))).toEqual([
    'url,body',
    `${site.url('/1')},<b>=1+1</b>`,
    `${site.url('/2')},<b>=1+2</b>`,
  ]);

  const kept = file('kept.csv', 'as it was');
  await expect(run.export({ out: kept, fields: ['ulr'] })).rejects.toThrow(UsageError);
  await expect(run.export({ out: kept, state: 'rejected' })).rejects.toThrow(/--join/);
  await expect(run.export({ out: kept, join: file('missing.csv') })).rejects.toThrow(SteadfetchError);
  await expect(run.export({ out: file('no/folder.csv') })).rejects.toThrow(SteadfetchError);
  expect(fs.readFileSync(kept, 'utf8')).toBe('as it was');
  expect(fs.readdirSync(file('.'))).toHaveLength(7);
});

test('columns whose names are numbers keep their place', async () => {
  const { steadfetch } = await start();
  const [file, site] = [folder(), await startOrigin()];
  const sheet = file('sheet.csv', `sku,2025,url,2024,note\na,5,${site.url()},4,n\nb,7,htp://social.test/@b,6,m\n`);
  const run = await steadfetch.fetch({ files: [sheet] }, { policy: quick() });
  await run.export({ out: file('out.csv'), join: sheet, fields: ['meta', 'url'] });
  expect(linesOf(fs.readFileSync(file('out.csv')))).toEqual([
    'sku,2025,2024,note,url',
    `a,5,4,n,${site.url()}`,
    'b,7,6,m,htp://social.test/@b',
  ]);
  await run.export({ out: file('out.jsonl'), fields: ['meta'] });
  expect(fs.readFileSync(file('out.jsonl'), 'utf8')).toBe('{"meta":{"sku":"a","2025":"5","2024":"4","note":"n"}}\n');
});

test("--join gives each of a session's repeated steps, and each body sent to one URL, its own result", async () => {
  const { steadfetch } = await start();
  const file = folder();
  const site = await startOrigin(({ nth, body }) => ({ body: body || `visit ${nth}` }));
  const records = [
    { url: site.url('/cart'), session: 's' },
    { url: site.url('/cart'), session: 's' },
    { url: site.url('/search'), method: 'POST', body: 'kettle' },
    { url: site.url('/search'), method: 'POST', body: 'toaster' },
  ];
  const list = file('list.jsonl', records.map((record) => JSON.stringify(record)).join('\n'));
  const run = await steadfetch.fetch({ files: [list] }, { policy: quick({ mode: 'sticky' }) });
  await run.export({ out: file('out.jsonl'), join: list, fields: ['body'] });
  expect(linesOf(fs.readFileSync(file('out.jsonl'))).map((line) => JSON.parse(line))).toEqual(
    ['visit 1', 'visit 2', 'kettle', 'toaster'].map((body) => ({ body })),
  );
});

test('text that Postgres cannot hold breaks neither the results nor the views', async () => {
  const { steadfetch, sql } = await start();
  const body = '{"name":"a\\u0000b\\ud800"}';
  const site = await startOrigin(({ path }) =>
    path === '/nul' ? { body: 'a\0b' } : { headers: { 'content-type': 'application/json' }, body },
  );
  const meta = { note: "x\0'; --" };
  const run = await steadfetch.fetch([{ url: site.url('/json'), meta }, site.url('/nul')], {
    policy: quick({ extract: { name: '/name' } }),
  });
  expect(await collect(run.results())).toMatchObject([
    { state: 'ok', body, meta, data: { name: expect.stringMatching(/^a.?b/) } },
    { state: 'ok', body_base64: Buffer.from('a\0b').toString('base64') },
  ]);
  expect(await sql(`select data ->> 'name', meta ->> 'note' from steadfetch.results`)).toHaveLength(2);
});

test('unique, files, rows and join work together, and a list that no page has is refused', async () => {
  const { steadfetch } = await start();
  const file = folder();
  const pages = {
    '/a': '<li>1<li>2',
    '/copy': '<li>1<li>2',
    '/print': '<!-- <link rel=canonical href=/other> --><link href="b#top" rel="Canonical"><li>3<li>4',
    '/b': '<li>3<li>4',
    '/other': '<li>5',
  };
  const site = await startOrigin(({ path }) =>
    path === '/moved' ? { status: 301, headers: { location: '/other' } } : pages[path] ? { body: pages[path] } : 404,
  );
  const paths = [...Object.keys(pages), '/moved', '/none', '/neither'];
  const sheet = file('in.csv', ['sku,url', ...paths.map((path, n) => `${n},${site.url(path)}`)].join('\n'));
  const run = await steadfetch.fetch({ files: [sheet] }, { policy: quick({ extract: { items: ['li'] } }) });
  const exported = async (options) => {
    await run.export({ out: file('out.jsonl'), unique: true, ...options });
    return linesOf(fs.readFileSync(file('out.jsonl'))).map((line) => JSON.parse(line));
  };
  expect((await exported()).map(({ url }) => url)).toEqual(
    ['/a', '/print', '/other', '/none', '/neither'].map(site.url),
  );
  const rows = await exported({ rows: 'items', files: file('pages'), join: sheet, state: 'ok' });
  expect(rows.map(({ items, sku }) => `${sku}:${items}`)).toEqual(['0:1', '0:2', '2:3', '2:4', '4:5']);
  expect(fs.readFileSync(file(`pages/${rows[4].file}`), 'utf8')).toBe(pages['/other']);
  await expect(exported({ rows: 'itmes' })).rejects.toThrow('did you mean "items"');
  await expect(exported({ signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
});

test.each(['body', 'data'])(
  'under store: %s, unique leaves out no page that differs, and says how many it left out',
  async (store) => {
    const { steadfetch } = await start();
    const file = folder();
    const names = { '/cup': 'Cup', '/print': 'Cup', '/jug': 'Jug' };
    let count = 0;
    const site = await startOrigin(({ path }) => {
      if (path === '/old') return { status: 301, headers: { location: '/now' } };
      if (path === '/file.php')
        return { headers: { 'content-disposition': 'attachment; filename=a.pdf' }, body: 'pdf' };
      const name = names[path] ?? (/now|search/.test(path) ? `Visit ${count++}` : '');
      return { body: `<link rel=canonical href=/><h1>${name}</h1>${path}` };
    });
    const records = [
      ...['/cup', '/print', '/jug', '/blank', '/void', '/now', '/old'].map(site.url),
      { url: site.url('/now'), headers: { 'accept-language': 'de' } },
      ...['a', 'b\0'].map((body) => ({ url: site.url('/search'), method: 'POST', body })),
      site.url('/file.php'),
    ];
    const run = await steadfetch.fetch(records, { policy: quick({ store, extract: { name: 'h1' } }) });
    const warnings = [];
    await run.export({
      out: file('out.jsonl'),
      unique: true,
      files: file('pages'),
      onWarning: (text) => warnings.push(text),
    });
    const rows = linesOf(fs.readFileSync(file('out.jsonl'))).map((line) => JSON.parse(line));
    const kept = ['/cup', '/jug', '/blank', '/void', '/now', '/now', '/search', '/search', '/file.php'];
    expect(rows.map(({ url }) => url)).toEqual(kept.map(site.url));
    expect(warnings[0]).toContain('left out 2 copies');
    expect(rows.at(-1).file).toEqual(store === 'body' ? expect.stringMatching(/\.pdf$/) : null);
  },
);

test('has the same columns on a night when every page failed', async () => {
  const { steadfetch } = await start();
  const out = folder()('out.csv');
  const site = await startOrigin(() => 404);
  const run = await steadfetch.fetch([site.url()], { policy: quick({ extract: { price: 'b', photo: 'img@src' } }) });
  await run.export({ out, fields: ['price', 'state'] });
  expect(linesOf(fs.readFileSync(out))).toEqual(['price,state', ',failed']);
  await run.export({ out });
  expect(linesOf(fs.readFileSync(out))[0]).toMatch(/^url,price,photo,state,/);
});

test("--join gives a sheet's request columns back, and --state changes no column", async () => {
  const { steadfetch } = await start();
  const [file, site] = [folder(), await startOrigin()];
  const sheet = file('in.csv', `Priority,name,url,headers\n1,a,${site.url()},X-Key: hush\nhigh,b,${site.url('/b')},\n`);
  const run = await steadfetch.fetch({ files: [sheet] }, { policy: quick() });
  const exported = async (options) => {
    await run.export({ out: file('out.csv'), ...options });
    return linesOf(fs.readFileSync(file('out.csv')));
  };
  expect(await exported({ join: sheet, fields: ['meta', 'state'] })).toEqual([
    'Priority,name,state',
    '1,a,ok',
    'high,b,rejected',
  ]);
  expect(await exported({ state: 'failed', fields: ['name', 'url'] })).toEqual(['name,url']);
});
