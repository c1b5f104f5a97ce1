import { freshServices } from '@steadfetch/testkit';
import { expect, test } from 'vitest';
import { jsonLines, terminal } from './cli.ts';

// How much the flaky sites give depends on the machine's speed, so only the healthy and the dead one are counted.
test('demo runs to its end, says what became of each site, and prints a command that exports its pages', async () => {
  const [inWords, inJson] = [terminal((await freshServices()).env), terminal((await freshServices()).env)];
  const [told, reported] = await Promise.all([inWords.run('demo'), inJson.json('demo')]);
  expect(reported).toMatchObject({ code: 0, json: { state: 'done', total: 620, pending: 0 } });

  expect(told.code).toBe(0);
  expect(told.stdout).toMatch(/^healthy, with 4 dead links +200 +196 +\d+ +4 http_status/m);
  expect(told.stdout).toMatch(/^down for good +100 +0 /m);
  const pages = jsonLines((await inWords.run(/The pages: +steadfetch (.*)/.exec(told.stdout)[1])).stdout);
  expect(pages).toHaveLength(620);
  expect(JSON.stringify(pages[0])).toMatch(/"state":"ok".*"price":"5\.00"/);
});
