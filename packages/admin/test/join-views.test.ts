import fs from 'node:fs';
import { expect, test } from 'vitest';
import { folder, start } from '../../sdk/test/harness.ts';

test('a list is joined to the views that its run kept, and to the pages of those that it dropped', async () => {
  const [{ steadfetch }, file] = [await start(), folder()];
  const list = file('list.txt', ['app.test/#/1', 'app.test/#/2', 'plain.test/#/1'].join('\n'));
  const run = await steadfetch.enqueue({ files: [list] }, { policy: { targets: { 'app.test': { render: true } } } });
  await run.export({ out: file('joined.jsonl'), join: list });
  const rows = fs.readFileSync(file('joined.jsonl'), 'utf8').trim().split('\n');
  expect(rows.map((row) => JSON.parse(row))).toMatchObject([
    { url: 'https://app.test/#/1', state: 'pending' },
    { url: 'https://app.test/#/2', state: 'pending' },
    { url: 'https://plain.test/', state: 'pending' },
  ]);
});
