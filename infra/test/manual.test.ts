// Runs the manual's own code blocks, with servers on loopback in place of the example hosts.
//
// A block after "Save this as `NAME`" is written to that file. A block after "`NAME` holds" must be in that file.
// An `sh` block is run. A `text` block must be in what the last command printed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../packages/sdk/src/index.ts';
import { built, freshServices } from '../../packages/testkit/src/index.ts';
import { run, scratch } from './command.ts';
import { startSites } from './manual-sites.ts';
import { blocksOf, readPage } from './markdown.ts';

const LOOPBACK = 'allow_private: [127.0.0.1/32]\n';

/** Sizes, costs and the widths of columns vary with the ports. Rows may come in any order. */
const linesOf = (text) =>
  text
    .replace(/[\d.]+ k?B\b|(?<=cost )[\d.e-]+/g, 'N')
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter(Boolean);

/** Someone who follows the manual in an empty folder, with `steadfetch` on PATH. */
async function reader() {
  const [cwd, services, { products, hosts }] = [scratch(), await freshServices(), await startSites()];
  const env = { ...services.env, PATH: `${cwd}:${process.env.PATH}` };
  fs.symlinkSync(await built('cli.js'), path.join(cwd, 'steadfetch'));
  const fleet = await connect({ env });
  await fleet.applyPolicy({ allow_private: ['127.0.0.1/32'] }).finally(() => fleet.close());
  let printed = '';

  function onLoopback(code) {
    const local = code
      .replace(/^export REDIS_URL=.*\n/m, '')
      .replaceAll('https://', 'http://')
      .replace(/\w+\.example\b/g, (host) => hosts[host] ?? host);
    expect(local, 'a host that no test server stands for').not.toMatch(/\.example|:\/\/(?!(\S+@)?127\.0\.0\.1:)/);
    return local;
  }

  async function shell(code) {
    if (code !== 'steadfetch worker\n') return run(['sh', '-ec', `exec 2>&1\n${code}`], { cwd, env });
    const worker = spawn('sh', ['-c', `exec ${code}`], { cwd, env, stdio: 'ignore' });
    const ended = once(worker, 'exit');
    onTestFinished(async () => void (worker.kill() && (await ended)));
    return '';
  }

  async function follow({ language, code: original, before }) {
    const code = onLoopback(original);
    const [, saved] = /[Ss]ave \w+ as `(\S+)`: $/.exec(before) ?? [];
    const [, shown] = /`(\S+)` holds[^`]*: $/.exec(before) ?? [];
    // The fleet's policy is replaced whole, so it must go on allowing loopback.
    if (saved) fs.writeFileSync(path.join(cwd, saved), saved === 'fleet.yaml' ? LOOPBACK + code : code);
    else if (language === 'sh') printed = await shell(code);
    else {
      const actual = shown ? fs.readFileSync(path.join(cwd, shown), 'utf8') : printed;
      expect(linesOf(actual), before).toEqual(expect.arrayContaining(linesOf(code)));
    }
  }

  const setDate = (day) => fs.writeFileSync(path.join(cwd, 'date'), `#!/bin/sh\necho ${day}`, { mode: 0o755 });
  return { follow, products, setDate };
}

test("the README's job, the spider's policy and the guide's commands print what the manual shows", async () => {
  const { follow, products, setDate } = await reader();
  const [firstScreen] = readPage('README.md').split('\n## ');
  const migration = blocksOf(readPage('docs/migrating.md')).filter(({ language }) => language !== 'python');
  const blocks = [...blocksOf(firstScreen), ...migration, ...blocksOf(readPage('docs/guide.md'))];
  expect(blocks.filter(({ language }) => language === 'sh').length).toBeGreaterThan(12);

  for (const block of blocks) {
    if (block.code.startsWith('Problem (require)')) {
      const { cup, jug } = products;
      const nightly = blocks.find(({ code }) => code.includes('$(date'));
      Object.assign(products, { cup: ['Cup', ''], jug: ['Jug', ''] });
      setDate('2026-03-03');
      await follow({ ...nightly, code: `${nightly.code}test $? = 1` });
      Object.assign(products, { cup, jug });
    }
    if (block.code.includes('$(date')) {
      setDate('2026-03-01');
      await follow(block);
      setDate('2026-03-02');
      Object.assign(products, { jug: ['Jug', '7.90'], pot: undefined });
    }
    if (block.code.includes('--out shop.csv')) {
      // The README's command is run twice, and the second run must not export the first one's prices.
      const { cup } = products;
      products.cup = ['Cup', '2.00'];
      await follow(block);
      products.cup = cup;
    }
    if (block.code.startsWith('steadfetch retry')) products.vase = ['Vase', '15.00'];
    await follow(block);
  }
});
