import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startOrigin, until } from '../../packages/testkit/src/index.ts';
import { manifestOf, ROOT } from '../scripts/workspace.mjs';
import { run, scratch } from './command.ts';

const SCRIPT = `
import { connect, type Result } from 'steadfetch';

const steadfetch = await connect();
const run = await steadfetch.fetch(process.argv.slice(2), { allowPrivate: true });
for await (const result of run.results()) console.log((result satisfies Result).state);
// @ts-expect-error The types are real, and not any.
run.nothing;
await steadfetch.close();
`;

/** From a copy, because packing builds, and other tests are running what is in dist/. */
async function pack() {
  const copy = scratch();
  const filter = (file) => !/^(\.git|dist)$|(^|\/)node_modules$/.test(path.relative(ROOT, file));
  fs.cpSync(ROOT, copy, { recursive: true, filter });
  fs.mkdirSync(path.join(copy, 'node_modules'));
  for (const name of ['.bin', '@types', 'esbuild', 'typescript']) lend(name, copy);
  const [{ filename, files }] = JSON.parse(await run(['npm', 'pack', '--json', '--offline'], { cwd: copy }));
  return { tarball: path.join(copy, filename), files: files.map((file) => file.path) };
}

function lend(library, project) {
  const link = path.join(project, 'node_modules', library);
  fs.mkdirSync(path.dirname(link), { recursive: true });
  fs.symlinkSync(fs.realpathSync(path.join(ROOT, 'node_modules', library)), link);
}

/** As npm would, but with the checkout's copies of the libraries that the package declares, so with no registry. */
async function install(tarball) {
  const project = scratch();
  const folder = path.join(project, 'node_modules/steadfetch');
  fs.mkdirSync(folder, { recursive: true });
  await run(['tar', '-xzf', tarball, '--strip-components=1'], { cwd: folder });
  const { dependencies, optionalDependencies, bin } = manifestOf(path.relative(ROOT, folder));
  for (const name of [...Object.keys({ ...dependencies, ...optionalDependencies }), '@types/node']) lend(name, project);
  return { project, cli: path.join(folder, bin.steadfetch) };
}

test('the tarball holds only the build, and works as a command and as a typed library', async () => {
  const { tarball, files } = await pack();
  const needed =
    /^(package\.json|README\.md|LICENSE|docs\/policy\.schema\.json|dist\/[\w-]+\.js|dist\/types\/.*\.d\.ts)$/;
  expect(files.filter((file) => !needed.test(file))).toEqual([]);
  expect(files).toContain('LICENSE');

  const { project: cwd, cli } = await install(tarball);
  fs.writeFileSync(path.join(cwd, 'main.mts'), SCRIPT);
  await run([path.join(ROOT, 'node_modules/.bin/tsc'), '--strict', '--module', 'nodenext', 'main.mts'], { cwd });

  const site = await startOrigin();
  // Under root, Postgres runs as another user, who must be able to enter the folder.
  fs.chmodSync(cwd, 0o755);
  const env = { STEADFETCH_DATA_DIR: path.join(cwd, 'data') };
  const status = await run([cli, 'fetch', ...site.urls(3), '--allow-private', '--json'], { cwd, env });
  expect(JSON.parse(status)).toMatchObject({ state: 'done', ok: 3 });
  expect(await run([process.execPath, 'main.mjs', site.url()], { cwd, env })).toBe('ok\n');
  await until('the servers to stop', () => !fs.existsSync(path.join(cwd, 'data/servers/postgres/postmaster.pid')));
});
